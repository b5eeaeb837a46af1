"""The `unbalanced` rule."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from coherlint.document import Edit, Span
from coherlint.regex import regex
from coherlint.results import Fix
from coherlint.rules.candidate import Candidate
from coherlint.rules.page import CODE, Hit, Page
from coherlint.rules.rule import Check, Rule, Scope
from coherlint.rules.word_edits import quoted

_MARK = regex(r'[()“”"]')
_BROKEN_LINK = regex(
    rf"\[(?<![\w\]\\]\[)[^\[\]\n]{{2,100}}\](?P<gap> )\((?:{CODE}+"
    rf"|(?!#\d|\.\.\.|\.\d|\.[A-Z])[./#][\w./#-]{{3,}}"
    rf"|[\w./-]+\.(?:md|html)[\w#-]*)\)"
    rf"|\]\((?={CODE}|[./#]\w|\.\./|[\w/-]+\.(?:md|html))|\)\[(?={CODE}+\])"
)
_BOUND = r"(?:[^\[\]()]|\([^\[\]()]{0,20}\)|\[[^\[\]()]{0,20}\]){1,30}"
_INTERVAL = regex(rf"\[{_BOUND}(?:[,;]|\.\.|…){_BOUND}\)|\({_BOUND}(?:[,;]|\.\.|…){_BOUND}\]")
_LABEL = regex(r"(?:^|[\s:;,/])(?:[a-zA-Z]|[ivx]{2,4}|[Ee][xg]|\d{1,2}(?:\.\d)?[a-z]?)\.?$")
_EMOTICON = regex(r"(?:^|[\s\w.!?])(?:[:;=][-o^']?|8-)\)?$")
_LOOKS_LIKE_CODE = regex(r"[\\{}$]|[=;]\s*$|==|=>|->|\w=")
_NAMES = {"(": "bracket", ")": "bracket"}
_NEIGHBOURS = 6
"""A partner may stand this many marks away, in another paragraph."""


def _unpartnered(page: Page) -> Iterator[Candidate]:
    by_block: dict[int, list[Hit]] = defaultdict(list)
    for hit in page.search(_MARK):
        by_block[id(hit.sentence.block)].append(hit)
    broken = {id(hit.sentence.block) for hit in page.search(_BROKEN_LINK)}
    alone = [
        mark for block, hits in by_block.items() if block not in broken for mark in _alone(hits)
    ]
    for at, (hit, opens) in enumerate(alone):
        s, name = hit.sentence, _NAMES.get(hit.match[0], "quote")
        near = alone[at + 1 : at + _NEIGHBOURS] if opens else alone[max(0, at - _NEIGHBOURS) : at]
        word = hit.words()[0]
        beside = "".join(hit.after.split()[:1]) if opens else "".join(hit.before.split()[-1:])
        shown = (
            quoted(beside.strip('"“”'))
            if beside.strip('"“”') and CODE not in beside
            else "this place"
        )
        message = (
            f"The {name} before {shown} is never closed."
            if opens
            else f"The {name} after {shown} was never opened."
        )
        candidate = page.at_words(Span(word.start, word.end), message)
        has_partner = any(_may_pair(hit, other) and side != opens for other, side in near)
        goes_on = name == "quote" and opens and _reopens(page, hit)
        is_code = _LOOKS_LIKE_CODE.search(s.prose[:1000]) or word.kind != "punctuation"
        yield (
            candidate.exempt("its partner is in another paragraph", has_partner)
            .exempt("the quotation goes on in the next paragraph", goes_on)
            .exempt("it stands in code or math", is_code or word.style == "link")
        )


def _alone(hits: Sequence[Hit]) -> list[tuple[Hit, bool]]:
    """The marks of one paragraph that have no partner, each with whether it opens."""
    brackets, quotes = (
        [hit for hit in hits if (hit.match[0] in "()") == wanted] for wanted in (True, False)
    )
    alone = []
    for marks, side_of in ((brackets, _bracket_side), (quotes, _quote_side)):
        if [hit.match[0] for hit in marks] == ["(", ")"] * (len(marks) // 2):
            continue
        opened: list[Hit] = []
        unsure, stray = False, []
        for hit in marks:
            side = side_of(hit, bool(opened))
            unsure |= side == "unsure"
            if side == "opens":
                opened.append(hit)
            elif side == "closes" and opened:
                opened.pop()
            elif side == "closes":
                stray.append(hit)
        # A quote that only faces the wrong way still has its partner.
        is_even = marks is quotes and (len(opened) + len(stray)) % 2 == 0
        if not unsure and not is_even:
            alone += [(hit, False) for hit in stray[:1]] + [(hit, True) for hit in opened[:1]]
    return alone


def _bracket_side(hit: Hit, is_open: bool) -> str:
    before, after, opens = hit.before[-60:], hit.after[:60], hit.match[0] == "("
    if re.search(r"""['"“‘]\w?$""", before) and after[:1] in ("'", '"', "”", "’"):
        return ""
    intervals = _INTERVAL.finditer(before + hit.match[0] + after)
    if any(len(before) in (found.start(), found.end() - 1) for found in intervals):
        return ""
    if opens:
        return "" if _EMOTICON.search(before) and not after[:1].isalnum() else "opens"
    return "closes" if is_open or not (_LABEL.search(before) or _EMOTICON.search(before)) else ""


def _quote_side(hit: Hit, is_open: bool) -> str:
    before, after = hit.before[-1:] or " ", hit.after[:1] or " "
    if before.isnumeric() and not is_open:
        return ""  # inches
    starts, ends = before in " ([/—–-=:", not (after.isalnum() or after == CODE)
    if starts and not ends:
        return "opens"
    if ends and before != " " and (is_open or not starts):
        return "closes"
    return "closes" if is_open else "opens" if starts and after not in " )" else "unsure"


def _may_pair(one: Hit, other: Hit) -> bool:
    same_kind = (one.match[0] in "()") == (other.match[0] in "()")
    return same_kind and one.sentence.block is not other.sentence.block


def _reopens(page: Page, hit: Hit) -> bool:
    last = page.sentence_at(hit.sentence.block.end - 1)
    return bool(last and last.after and last.after.text.startswith(('"', "“")))


def _broken_links(page: Page) -> Iterator[Candidate]:
    for hit in page.search(_BROKEN_LINK):
        if hit.match["gap"] and not page.document.has_bracket_links:
            continue
        words = hit.words()
        following = hit.sentence.words_between(
            hit.match.end() - hit.base, hit.match.end() - hit.base + 1
        )
        address = words[-2] if hit.match["gap"] else following[0]
        if address.kind == "code" or "\\" in page.source(Span(words[0].start - 1, words[-1].end)):
            continue
        candidate = page.at_words(
            hit.span(), "This link is broken, so its brackets and address show as text."
        )
        if hit.match["gap"]:
            bracket, (start, end) = hit.words("gap")[0], hit.span()
            opening = words[words.index(bracket) + 1]
            joined = page.source(Span(start, bracket.end)) + page.source(Span(opening.start, end))
            candidate = replace(
                candidate,
                message='A space between "]" and "(" breaks this link in two.',
                fix=Fix("Join the link", (Edit(start, end, joined),)),
            )
        yield candidate


RULE = Rule(
    name="unbalanced",
    message="This has no partner.",
    advice="Add the missing mark where the aside or the quotation ends or begins.",
    what="A bracket or quote with no partner, or a link broken in two.",
    exactly="A bracket or quote with no partner, a link broken in two",
    why="Readers cannot tell where the aside or the quotation ends.",
    example="A worker takes the oldest job (unless another is urgent. It then runs that job.",
    fixed="A worker takes the oldest job (unless another is urgent). It then runs that job.",
    checks=(
        Check(_unpartnered, Scope.SECTION),
        Check(
            _broken_links,
            Scope.SECTION,
            advice="Write it as [text](address), with no space between the two.",
        ),
    ),
)
