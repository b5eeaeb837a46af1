"""The `stale-name` rule."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher

from coherlint.document import Block, Code, Edit, Section, Span
from coherlint.regex import regex
from coherlint.results import Fix
from coherlint.rules import figures
from coherlint.rules.candidate import Candidate
from coherlint.rules.edits import checks
from coherlint.rules.page import Page
from coherlint.rules.rule import Check, Rule
from coherlint.rules.series import copied_entries
from coherlint.rules.word_edits import quoted

_NAME = regex(r"\w++")
_INLINE_NAME = regex(
    r"[`+]++(?=\w*?(?:[a-zA-Z]_[a-zA-Z]|[a-z][A-Z]))([A-Za-z_]\w{6,38})(?:\(\))?[`+]++"
)
_PARTS = regex(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_NEAR_CHARS, _MOST_CODE = 400, 5000


def _stale_names(page: Page) -> Iterator[Candidate]:
    """Only a name that the page has nowhere else, where the other is not in its prose."""
    found, text = page.in_each_section(_near_misses), page.document.source.text
    uses = Counter(_NAME.findall(text.lower()) if found else ())
    for candidate in found:
        assert candidate.focus and candidate.fix
        written = page.source(candidate.focus), candidate.fix.edits[0].text
        name, other = (_NAME.findall(each.lower())[0] for each in written)
        if uses[name] == 1 and other not in map(str.lower, page.all_matches(_INLINE_NAME)):
            yield candidate


def _near_misses(page: Page) -> Iterator[Candidate]:
    document, text = page.document, page.document.source.text
    blocks = [code for code in document.code if code.is_block]
    inline = [
        m
        for c in document.code
        if blocks and not c.is_block and (m := _INLINE_NAME.fullmatch(text, c.start, c.end))
    ]
    uses = Counter(_NAME.findall(text.lower())) if inline else Counter()
    in_prose = {match[1].lower() for match in inline}
    for match in inline:
        s = page.sentence_at(match.start())
        if uses[match[1].lower()] > 1 or s is None:
            continue
        at = bisect_left(blocks, s.block.end, key=lambda code: code.start)
        near = [c for c in blocks[max(0, at - 1) : at + 1] if _is_near(c, s.block, s.section)]
        names = {
            name
            for c in near
            for name in _NAME.findall(text, c.start, min(c.end, c.start + _MOST_CODE))
        }
        alike = [
            name
            for name in names
            if name.lower() not in in_prose and _nearly_matches(match[1], name)
        ]
        if len(alike) == 1:
            message = f"This says {quoted(match[1])}, but the code has {quoted(alike[0])}."
            candidate = page.at_words(Span(*match.span()), message)
            edit = Edit(*match.span(), match[0].replace(match[1], alike[0]))
            yield replace(candidate, fix=Fix(f'Write "{alike[0]}"', (edit,), renames=True))


def _is_near(code: Code, block: Block, section: Section) -> bool:
    distance = max(code.start - block.end, block.start - code.end)
    return section.start <= code.start < section.end and distance < _NEAR_CHARS


def _nearly_matches(name: str, other: str) -> bool:
    """They differ within one of their parts, and not as two names of a family do."""
    if abs(len(name) - len(other)) > 2 or (name[:2] != other[:2] and name[-2:] != other[-2:]):
        return False
    parts, others = ([part.lower() for part in _PARTS.findall(n)] for n in (name, other))
    changed = [(a, b) for a, b in zip(parts, others, strict=False) if a != b]
    if len(parts) != len(others) or len(changed) != 1:
        return False
    short, long = sorted(changed[0], key=len)
    if (
        len(short) < 3
        or short[0] != long[0]
        or long in (f"{short}s", f"{short}es", f"{short}er", f"{short}r")
    ):
        return False
    kept = sum(block.size for block in SequenceMatcher(None, short, long).get_matching_blocks())
    return long == f"{short[:-1]}ies" or len(long) - kept <= (2 if len(long) > 5 else 1)


RULE = Rule(
    name="stale-name",
    message="The code has another name.",
    advice="Use the same name in the prose and in the code.",
    what="A name in the prose that nearly matches the one in its code block.",
    exactly="A name in the prose that nearly matches the one in its code block",
    why="Readers copy the name from the prose, and it does not work.",
    example="Set `max_retries` to run a job again:\n\n    max_retry = 3",
    fixed="Set `max_retry` to run a job again:\n\n    max_retry = 3",
    checks=(Check(_stale_names), *figures.CHECKS, *copied_entries.CHECKS, *checks.CHECKS),
)
