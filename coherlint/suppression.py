"""Comments that switch rules off for a block, a stretch or a file."""

import re
from bisect import bisect_left
from collections import defaultdict

from coherlint.document import Comment, Document, Span
from coherlint.errors import unknown
from coherlint.results import Notice
from coherlint.rules.registry import RULES

_DIRECTIVE = re.compile(r"\s*(coherlint-[\w-]+)(.*?)(?:\s--\s.*)?", re.S)
_DISABLE, _NEXT, _FILE, _ENABLE = _COMMANDS = (
    "coherlint-disable", "coherlint-disable-next", "coherlint-disable-file", "coherlint-enable"
)  # fmt: skip


class Suppressions:
    def __init__(self, document: Document) -> None:
        self.notices: list[Notice] = []
        self._source, self._blocks = document.source, document.blocks
        self._containers = sorted(
            [*document.quotes, *(Span(x.start, x.end) for x in document.lists)]
        )
        self._spans: dict[str, list[range]] = defaultdict(list)
        end = len(document.source.text) + 1
        off_since: dict[str, int] = {}
        for comment in document.comments:
            command, rules = self._parse(comment)
            for rule in rules:
                if command == _FILE:
                    self._spans[rule].append(range(end))
                elif command == _NEXT:
                    self._spans[rule].append(self._next_block(comment))
                elif command == _DISABLE:
                    off_since.setdefault(rule, comment.start)
                elif rule in off_since:
                    self._spans[rule].append(range(off_since.pop(rule), comment.end))
        for rule, start in off_since.items():
            self._spans[rule].append(range(start, end))

    def covers(self, rule: str, start: int, end: int) -> bool:
        return any(span.start < end and start < span.stop for span in self._spans[rule])

    def _parse(self, comment: Comment) -> tuple[str, list[str]]:
        directive = _DIRECTIVE.fullmatch(comment.text[:2000])
        if not directive:
            return "", []
        command, names = directive[1], directive[2].replace(",", " ").split()
        mistakes = [unknown("rule", name, RULES) for name in names if name not in RULES]
        if command not in _COMMANDS:
            mistakes = [unknown("comment", command, _COMMANDS)]
        place = self._source.range(comment.start, comment.end)
        self.notices += [Notice(mistake, *place) for mistake in mistakes]
        rules = [name for name in names or RULES if name in RULES]
        return command, rules if command in _COMMANDS else []

    def _next_block(self, comment: Comment) -> range:
        """The next paragraph; or, from outside a list or a quote, the whole of it."""
        first = bisect_left(self._blocks, comment.end, key=lambda block: block.start)
        if first == len(self._blocks):
            return range(0)
        block = self._blocks[first]
        at = bisect_left(self._containers, (comment.end, 0))
        around = self._containers[at : at + 1]
        return range(
            block.start, max([block.end, *(c.end for c in around if c.start <= block.start)])
        )
