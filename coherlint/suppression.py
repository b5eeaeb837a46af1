"""Comments that switch rules off for a block, a stretch or a file."""

import re
from bisect import bisect_left
from collections import defaultdict

from coherlint.document import Block, Comment, Document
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
        blocks = self._blocks
        first = last = bisect_left(blocks, comment.end, key=lambda b: b.sentences[0].start)
        if first == len(blocks):
            return range(0)
        if self._source.position(comment.start).column == 1 and blocks[first].kind != "paragraph":
            while last + 1 < len(blocks) and self._continues(blocks[last], blocks[last + 1]):
                last += 1
        return range(blocks[first].sentences[0].start, blocks[last].sentences[-1].end)

    def _continues(self, block: Block, following: Block) -> bool:
        between = self._source.text[block.sentences[-1].end : following.sentences[0].start]
        ended = "\n#" in between or (block.kind == "quote" and "\n\n" in between)
        return following.kind == block.kind and not ended
