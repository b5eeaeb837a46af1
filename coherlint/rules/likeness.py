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
    others = [s.index for s in page.sentences if s not in (own, own.before, own.after)]
    if not others or (rows := page.unit_vectors) is None:
        return None
    cosines = (rows @ rows[own.index])[others]
    return Closest(page.sentences[others[int(cosines.argmax())]], float(cosines.max()))


def better_section(page: Page, run: range) -> Heading | None:
    """The heading of another section that some sentences fit clearly better than any other."""
    if not page.vectors or (rows := page.unit_vectors) is None:
        return None
    from coherlint.models.vectors import unit

    vectors, own = page.vectors(), [page.sentences[at].text for at in run]
    sections: dict[Heading | None, list[int]] = defaultdict(list)
    for s in page.sentences:
        if s.index not in run:
            sections[_heading(s)].append(s.index)
    titles = {heading: heading.text if heading else "" for heading in sections}
    vector = unit(vectors.of(own).sum(0))

    def cosine(heading: Heading | None) -> float:
        total = rows[sections[heading]].sum(0) + unit(vectors.of([titles[heading]]))[0]
        return float(vector @ unit(total))

    def fit(heading: Heading | None) -> float:
        texts = titles[heading], *(page.sentences[at].text for at in sections[heading])
        return (cosine(heading) + vectors.word_match(own, texts)) / 2

    fits = {heading: fit(heading) for heading in sorted(sections, key=cosine)[-_SHORTLIST:]}
    if len(ranked := sorted(fits, key=fits.__getitem__, reverse=True)) < 2:
        return None
    best, second, *_ = ranked
    is_clear = fits[best] > max(_LEAST_FIT, fits[second] + _LEAST_LEAD)
    return best if is_clear and best != _heading(page.sentences[run.start]) else None


def _heading(sentence: PageSentence) -> Heading | None:
    return sentence.section.headings[-1] if sentence.section.headings else None
