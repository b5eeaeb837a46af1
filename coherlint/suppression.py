"""Comments that switch rules off for a block, a stretch or a file."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from functools import cached_property
from itertools import accumulate

from coherlint.document import Block, Comment, Document, ItemList, Span
from coherlint.errors import unknown
from coherlint.regex import regex
from coherlint.results import Notice
from coherlint.rule_groups import related_rules
from coherlint.rules.registry import RULES

_DIRECTIVE = regex(r"\s*+(coherlint-[\w-]++)(.*?)(?:\s--\s.*)?", re.S)
_LOOKS_LIKE_ONE = regex(
    r"^[^\w`\n]*+(coherlint-(?:dis|en)able[\w-]*+)|(?:<!--|/\*) ?(coherlint-(?:dis|en)able[\w-]*+)",
    re.M,
)
_ATTRIBUTES = regex(r"\{ ?[#.][^{}]*+\}")
"""A line that names or styles the next part, and is none itself."""
_FOOTNOTE_EDGE = regex(r"\s?\\footnote\{\s*+|\s*+\}[ \t]*+\n?[ \t]*+")
_DISABLE, _NEXT, _FILE, _ENABLE = _COMMANDS = (
    "coherlint-disable", "coherlint-disable-next", "coherlint-disable-file", "coherlint-enable"
)  # fmt: skip
_Silenced = tuple[Span, Comment]
_Key = tuple[str, bool]
"""A rule, and whether the comment names it. If not, the comment names a related rule."""


def _longer(one: _Silenced, other: _Silenced) -> _Silenced:
    return other if other[0].end > one[0].end else one


class Suppressions:
    def __init__(self, document: Document) -> None:
        self.notices: list[Notice] = []
        self._document, end = document, len(document.source.text) + 1
        spans: dict[_Key, list[_Silenced]] = defaultdict(list)
        off_since: dict[str, Comment] = {}
        named: dict[Comment, list[str]] = {}

        def silence(rule: str, span: Span, comment: Comment) -> None:
            spans[rule, True].append((span, comment))
            # A rule that the comment names too can be enabled again on its own.
            for other in related_rules(rule).difference(named[comment]):
                spans[other, False].append((span, comment))

        for comment in document.comments:
            command, rules = self._parse(comment)
            named[comment] = rules
            span = (
                Span(0, end)
                if command == _FILE
                else self._next(comment)
                if command == _NEXT
                else None
            )
            if command == _NEXT and not span:
                self._notice(comment, f"{_NEXT} has no effect: nothing comes after it")
            if command == _ENABLE and rules and off_since.keys().isdisjoint(rules):
                self._notice(comment, f"{_ENABLE} has no effect: no {_DISABLE} comes before it")
            for rule in rules:
                if span:
                    silence(rule, span, comment)
                elif command == _DISABLE:
                    off_since.setdefault(rule, comment)
                elif command == _ENABLE and rule in off_since:
                    opening = off_since.pop(rule)
                    silence(rule, Span(opening.start, comment.end), opening)
        for rule, opening in off_since.items():
            silence(rule, Span(opening.start, end), opening)
        ordered = {key: sorted(some, key=lambda pair: pair[0]) for key, some in spans.items()}
        self._starts = {key: [span.start for span, _ in some] for key, some in ordered.items()}
        self._farthest = {key: [*accumulate(some, _longer)] for key, some in ordered.items()}
        if "coherlint-" in document.source.text:
            self._notice_unread()

    def covering(self, rule: str, start: int, end: int, exact: bool = False) -> Comment | None:
        """A comment that switches the rule off somewhere between two offsets.

        Unless the finding is exact, one that names a related rule does so too.
        """
        comment = self._covering((rule, True), start, end)
        return comment if comment or exact else self._covering((rule, False), start, end)

    def _covering(self, key: _Key, start: int, end: int) -> Comment | None:
        if not (before := bisect_left(self._starts.get(key, ()), end)):
            return None
        span, comment = self._farthest[key][before - 1]
        return comment if start < span.end else None

    def _parse(self, comment: Comment) -> tuple[str, list[str]]:
        if not (directive := _DIRECTIVE.fullmatch(comment.text[:2000])):
            return "", []
        command, names = directive[1], directive[2].replace(",", " ").split()
        if command not in _COMMANDS:
            self._notice(comment, unknown("comment", command, _COMMANDS))
            return "", []
        for name in [name for name in names if name not in RULES][:3]:
            self._notice(comment, unknown("rule", name, RULES))
        return command, [name for name in names or RULES if name in RULES]

    def _next(self, comment: Comment) -> Span | None:
        """The next paragraph, table, list, quote or code block, with any heading before it."""
        at = bisect_left(self._parts, (comment.end,))
        following = self._parts[at : at + 2]
        if not following:
            return None
        with_heading = following[0][2] == "heading" and following[-1][2] == "text"
        return Span(following[0][0], self._past_footnotes(-following[-1 if with_heading else 0][1]))

    def _past_footnotes(self, end: int) -> int:
        """In LaTeX, a footnote and the text after it stand in the paragraph that they follow."""
        at = bisect_left(self._parts, (end,))
        while at < len(self._parts) and _FOOTNOTE_EDGE.fullmatch(
            self._document.source.text, end, self._parts[at][0]
        ):
            end, at = -self._parts[at][1], at + 1
        return end

    @cached_property
    def _parts(self) -> list[tuple[int, int, str]]:
        """Each part's start, its end negated so that the outer ones sort first, and its kind."""
        document, text = self._document, self._document.source.text
        texts: list[Block | ItemList | Span] = [
            *(b for b in document.blocks if not _ATTRIBUTES.fullmatch(text, b.start, b.end)),
            *document.lists,
            *document.quotes,
            *document.tables,
        ]
        return sorted(
            [(part.start, -part.end, "text") for part in texts]
            + [(part.start, -part.end, "heading") for part in document.headings]
            + [(part.start, -part.end, "code") for part in document.code if part.is_block]
        )

    def _notice_unread(self) -> None:
        document = self._document
        for found in _LOOKS_LIKE_ONE.finditer(document.source.text):
            start, end = found.span(found.lastindex or 0)
            before = bisect_right(document.comments, start, key=lambda comment: comment.start)
            comment = document.comments[before - 1] if before else None
            is_read = (
                comment and start < comment.end and comment.text.lstrip().startswith("coherlint-")
            )
            if not is_read and not document.is_code(start):
                self._notice(
                    Span(start, end),
                    "this has no effect: a directive needs a comment of its own, outside "
                    "HTML blocks and front matter",
                )

    def _notice(self, place: Comment | Span, message: str) -> None:
        self.notices.append(Notice(message, *self._document.source.range(place.start, place.end)))
