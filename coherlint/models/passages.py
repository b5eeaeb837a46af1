"""Cut a section into the passages that the model reads. The trainer uses the same pieces."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from coherlint.document import Section
from coherlint.regex import regex

PARAGRAPH, ITEM = "¶", "•"
MID_SECTION = "§"
"""Ends the heading of a passage that does not open its section."""
FOLLOWERS = {"": "", "code": "■", "list": "→"}
PASSAGE_CHARS = 480
"""About 110 tokens. Longer passages waste less on context; shorter ones are cheaper to rescore."""
_CONTEXT_CHARS = 220, 120
"""Before and after a suspect sentence. A suspect paragraph is mostly its own context."""
_LONGEST_SENTENCE = 420
_URL = regex(r"\b(?:https?|ftp)://[^\s`]*[^\s`.,;:!?)]")
_PLAIN_QUOTES = str.maketrans("’‘“”", "''\"\"", PARAGRAPH + ITEM + "■")


class MarkedSentence(NamedTuple):
    """A sentence, with marks for the block that it opens and for what follows it."""

    text: str
    opens: str = ""
    suffix: str = ""

    @property
    def marked(self) -> str:
        return f"{self.opens} {model_text(self.text)} {self.suffix}".strip()


class Passage(NamedTuple):
    heading: str
    units: tuple[MarkedSentence, ...]
    opens_section: bool

    @property
    def lines(self) -> list[str]:
        """The heading, then each sentence: all that the model sees."""
        heading = f"# {model_text(self.heading)[:60]}" + (
            "" if self.opens_section else f" {MID_SECTION}"
        )
        return [heading, *(unit.marked for unit in self.units)]


def model_text(text: str) -> str:
    text = _URL.sub("URL", text).translate(_PLAIN_QUOTES)
    if len(text) > _LONGEST_SENTENCE:
        half = _LONGEST_SENTENCE // 2
        return f"{text[:half].rpartition(' ')[0]} ... {text[-half:].partition(' ')[2]}"
    return text


def section_units(section: Section) -> list[MarkedSentence]:
    """The section's English sentences, in order."""
    units = []
    for block in section.blocks:
        if block.english:
            run = [MarkedSentence(sentence.text) for sentence in block.sentences]
            run[0] = run[0]._replace(opens=ITEM if block.opens_item else PARAGRAPH)
            run[-1] = run[-1]._replace(suffix=FOLLOWERS[block.followed_by])
            units += run
    return units


def passage_around(
    heading: str, units: Sequence[MarkedSentence], core: range
) -> tuple[Passage, int]:
    """Return `core` with a sentence of context on either side, and where `core` starts in it."""
    start = max(0, core.start - 1)
    return Passage(heading, tuple(units[start : core.stop + 1]), start == 0), core.start - start


def passage_centred_on(
    heading: str, units: Sequence[MarkedSentence], run: range
) -> tuple[Passage, int]:
    """Like `passage_around`, with more context, since a sentence may be tied to one further off."""
    start, stop = run.start, run.stop
    before, after = _CONTEXT_CHARS if len(run) == 1 else (1, 0)
    while before > 0 and start > 0:
        start -= 1
        before -= unit_size(units[start])
    while after > 0 and stop < len(units):
        after -= unit_size(units[stop])
        stop += 1
    return Passage(heading, tuple(units[start:stop]), start == 0), run.start - start


def cores(units: Sequence[MarkedSentence], chars: int = PASSAGE_CHARS) -> Iterator[range]:
    """Cover the units with runs of about `chars`. Short paragraphs share one.

    A long paragraph is cut the same wherever it stands, so moving it changes only its joins.
    """
    start = size = 0
    for paragraph in paragraphs(units):
        length = sum(unit_size(units[at]) for at in paragraph)
        if size and size + length > chars:
            yield range(start, paragraph.start)
            start, size = paragraph.start, 0
        size += length
        if size > chars:
            yield from _even_parts(units, paragraph, round(size / chars))
            start, size = paragraph.stop, 0
    if size:
        yield range(start, len(units))


def paragraphs(units: Sequence[MarkedSentence]) -> list[range]:
    starts = [i for i, unit in enumerate(units) if unit.opens or i == 0]
    return [range(*ends) for ends in zip(starts, [*starts[1:], len(units)], strict=False)]


def unit_size(unit: MarkedSentence) -> int:
    return min(len(unit.text), _LONGEST_SENTENCE) + 10


def _even_parts(units: Sequence[MarkedSentence], run: range, count: int) -> Iterator[range]:
    ends = [*accumulate(unit_size(units[at]) for at in run)]
    cuts = {bisect_right(ends, ends[-1] * part / count) for part in range(count + 1)}
    return (run[start:stop] for start, stop in pairwise(sorted(cuts)))
