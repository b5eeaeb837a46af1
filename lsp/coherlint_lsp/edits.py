"""Quick fixes as changes to the source. None is offered that would disturb another sentence."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import PurePath
from typing import NamedTuple

from coherlint.document import Block, Document, Sentence
from coherlint.readers import read
from coherlint.readers.markdown.containers import front_matter_end
from coherlint.results import Finding

_MARKER = r"(?:[-*+:]|\d{1,9}[.)])(?=[ \t])"
_FOOTNOTE = r"\[\^[^\]]+\]: ?"
_CONTAINERS = re.compile(rf"(?:[ \t>]|{_MARKER}|{_FOOTNOTE})*(?P<task>\[[ xX]\] )?")
_BETWEEN_BLOCKS = re.compile(rf"(?:[\s>]|{_MARKER})*")
_BLANK_LINE = re.compile(r"[ \t>]*\n")


class Change(NamedTuple):
    start: int
    end: int
    text: str


class Fix(NamedTuple):
    title: str
    changes: list[Change]
    mends: bool = False


def fixes(finding: Finding, text: str, filename: str) -> Iterator[Fix]:
    document = read(text, filename)
    source, everything = document.source, document.sentences
    start, end = source.offset(finding.start), source.offset(finding.end)
    faulty = [sentence for sentence in everything if start <= sentence.start < end]
    blocks = [block for block in document.blocks if not set(block.sentences).isdisjoint(faulty)]
    suffix = PurePath(filename).suffix.lower()

    offers = []
    if finding.rule == "repeated" and (deletion := _deletion(source.text, blocks, faulty)):
        title = f"Delete the repeated {'sentence' if len(faulty) == 1 else 'passage'}"
        offers.append((Fix(title, [deletion], True), [s for s in everything if s not in faulty]))
    if finding.order:
        by_start = {sentence.start: sentence for sentence in faulty}
        wanted = [by_start[source.offset(place.start)] for place in finding.order]
        moves = dict(zip(faulty, wanted, strict=True))
        changes = [Change(a.start, a.end, source.text[b.start : b.end]) for a, b in moves.items()]
        fix = Fix("Put the sentences in the proposed order", changes, True)
        offers.append((fix, [moves.get(sentence, sentence) for sentence in everything]))
    for title, change in (
        ("here", _above(source.text, blocks[0], _comment("next", finding.rule, suffix), suffix)),
        ("in this file", _on_top(document, _comment("file", finding.rule, suffix))),
    ):
        offers.append((Fix(f"Suppress {finding.rule} {title}", [change]), everything))

    for fix, expected in offers:
        result = read(applied(source.text, fix.changes), filename).sentences
        if [sentence.text for sentence in result] == [sentence.text for sentence in expected]:
            yield fix


def applied(text: str, changes: list[Change]) -> str:
    for change in sorted(changes, reverse=True):
        text = text[: change.start] + change.text + text[change.end :]
    return text


def _comment(scope: str, rule: str, suffix: str) -> str:
    directive = f"coherlint-disable-{scope} {rule}"
    return f"{{/* {directive} */}}" if suffix == ".mdx" else f"<!-- {directive} -->"


def _above(text: str, block: Block, comment: str, suffix: str) -> Change:
    """Put the comment inside the block's list item or quote, which then stays in one piece."""
    line = text.rfind("\n", 0, block.sentences[0].start) + 1
    opening = _CONTAINERS.match(text, line, block.sentences[0].start)
    if suffix == ".txt" or opening is None:
        return Change(line, line, f"{comment}\n")
    if opening["task"]:
        return Change(opening.end(), opening.end(), f"{comment} ")
    margin = re.sub(r"[^\t>]", " ", re.sub(_FOOTNOTE, "    ", opening[0]))
    return Change(opening.end(), opening.end(), f"{comment}\n{margin}")


def _on_top(document: Document, comment: str) -> Change:
    end = front_matter_end(document.source.text)
    return Change(end, end, f"\n\n{comment}" if end else f"{comment}\n\n")


def _deletion(text: str, blocks: list[Block], faulty: list[Sentence]) -> Change | None:
    for block, following in pairwise(blocks):
        if not _BETWEEN_BLOCKS.fullmatch(
            text, block.sentences[-1].end, following.sentences[0].start
        ):
            return None  # code or a comment stands between, and would be lost
    start, end = faulty[0].start, faulty[-1].end
    before = [sentence for sentence in blocks[0].sentences if sentence.end <= start]
    after = [sentence for sentence in blocks[-1].sentences if sentence.start >= end]
    if before and not text[before[-1].end : start].strip(" \t\n>"):
        return None if after and len(blocks) > 1 else Change(before[-1].end, end, "")
    if after and not text[end : after[0].start].strip(" \t\n>"):
        return Change(start, after[0].start, "")
    line = text.rfind("\n", 0, start) + 1
    rest = text[end:].partition("\n")[0]
    if before or after or rest.strip() or not _CONTAINERS.fullmatch(text, line, start):
        return Change(start, end, "")
    above = text.rfind("\n", 0, max(0, line - 1)) + 1
    first = above if _BLANK_LINE.fullmatch(text, above, line) else line
    return Change(max(0, first - 1), end + len(rest), "")
