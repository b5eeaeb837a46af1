"""Where else on its page a sentence would be at home, by the model's sentence vectors."""

from collections import defaultdict
from typing import NamedTuple

from coherlint.document import Heading
from coherlint.rules.page import Page, PageSentence

_LEAST_FIT, _LEAST_LEAD = 0.4, 0.15
"""Set on the held-out training projects. Where two sections fit alike, neither is named."""
_SHORTLIST = 6
"""Sections whose words are compared, which is slow."""


class Closest(NamedTuple):
    sentence: PageSentence
    cosine: float


def closest_sentence(page: Page, own: PageSentence) -> Closest | None:
    """Its neighbours do not count."""
    others = [s for s in page.sentences if s not in (own, own.before, own.after)]
    if not (page.vectors and others):
        return None
    from coherlint.models.vectors import unit

    vectors = unit(page.vectors().of([s.text for s in (own, *others)]))
    cosines = vectors[1:] @ vectors[0]
    return Closest(others[int(cosines.argmax())], float(cosines.max()))


def better_section(page: Page, run: range) -> Heading | None:
    """The heading of another section that some sentences fit clearly better than any other."""
    if not page.vectors:
        return None
    from coherlint.models.vectors import unit

    vectors, own = page.vectors(), [page.sentences[at].text for at in run]
    sections: dict[Heading | None, list[str]] = defaultdict(list)
    for s in page.sentences:
        if s.index not in run:
            sections[_heading(s)].append(s.text)
    for heading, texts in sections.items():
        texts += [heading.text] if heading else []
    vector = unit(vectors.of(own).sum(0))
    cosines = {h: float(vector @ unit(unit(vectors.of(t)).sum(0))) for h, t in sections.items()}
    fits = {
        heading: (cosines[heading] + vectors.word_match(own, sections[heading])) / 2
        for heading in sorted(cosines, key=cosines.__getitem__)[-_SHORTLIST:]
    }
    if len(ranked := sorted(fits, key=fits.__getitem__, reverse=True)) < 2:
        return None
    best, second, *_ = ranked
    is_clear = fits[best] > max(_LEAST_FIT, fits[second] + _LEAST_LEAD)
    return best if is_clear and best != _heading(page.sentences[run.start]) else None


def _heading(sentence: PageSentence) -> Heading | None:
    return sentence.section.headings[-1] if sentence.section.headings else None
