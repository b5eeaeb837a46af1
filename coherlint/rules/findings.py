"""Gather every rule's suspects, and keep one finding for each fault."""

from collections.abc import Iterable, Iterator, Mapping

from coherlint.document import Document, Range, Source
from coherlint.results import Finding
from coherlint.rules.breaks import break_suspects
from coherlint.rules.catalogue import RULES
from coherlint.rules.flow import flow_suspects
from coherlint.rules.quiet import is_listing, is_listing_file
from coherlint.rules.repeats import repeat_suspects, wording_counts
from coherlint.rules.suspect import Suspect
from coherlint.scoring.page import ScoredSection


def page_suspects(
    document: Document, sections: list[ScoredSection], filename: str
) -> Iterator[tuple[ScoredSection, list[Suspect]]]:
    if is_listing_file(filename):
        return
    counts = wording_counts(document)
    for scored in sections:
        if not is_listing(scored.section):
            blocks = [block for block in scored.section.blocks if block.english]
            repeats = repeat_suspects(blocks, counts)
            yield scored, [*repeats, *break_suspects(scored), *flow_suspects(scored)]


def convict(suspects: Iterable[Suspect], thresholds: Mapping[str, float]) -> list[Suspect]:
    """Apply the thresholds. A fault lowers its neighbours too, so only its clearest sign stays."""
    guilty = [s for s in suspects if s.exact or s.score < thresholds.get(s.rule, 0)]
    rank = {"repeated": 0, "weak-flow": 2}
    kept: list[Suspect] = []
    explained: set[int] = set()
    for suspect in sorted(guilty, key=lambda s: (rank.get(s.rule, 1), s.score)):
        if suspect.rule == "repeated" or explained.isdisjoint(suspect.sentences):
            kept.append(suspect)
            explained.update(range(suspect.sentences.start - 1, suspect.sentences.stop + 1))
            explained.update(suspect.copy_of or ())
    return sorted(kept, key=lambda suspect: suspect.sentences.start)


def to_finding(
    suspect: Suspect, section: ScoredSection, source: Source, order: tuple[int, ...] = ()
) -> Finding:
    def place(first: int, last: int) -> Range:
        sentences = section.sentences
        return source.range(sentences[first].sentence.start, sentences[last].sentence.end)

    first, last = suspect.sentences[0], suspect.sentences[-1]
    margin = int(first == last or suspect.copy_of is not None)
    window_start = max(0, first - margin)
    message, related = RULES[suspect.rule].message, None
    if suspect.copy_of:
        window_start = suspect.copy_of[0]
        related = place(suspect.copy_of[0], suspect.copy_of[-1])
        what = "sentence" if first == last else "passage"
        verb = "rewords" if suspect.score else "repeats"
        message = f"This {what} {verb} the one on line {related.start.line}."
    return Finding(
        suspect.rule,
        message,
        suspect.score,
        *place(first, last),
        window=place(window_start, min(len(section.sentences) - 1, last + margin)),
        text=" ".join(section.sentences[at].sentence.text for at in suspect.sentences),
        related=related,
        order=tuple(place(at, at) for at in order),
    )
