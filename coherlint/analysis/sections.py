"""A page's sections as a model is given them."""

from collections.abc import Callable, Sequence
from itertools import islice

from coherlint.analysis.vocabulary import page_bias, units_bias
from coherlint.document import Document, Section
from coherlint.models.adapters.base import Output, Request, Run, SectionText
from coherlint.models.encoder_text import heading_words, sentence_words
from coherlint.models.passages import PARAGRAPH, MarkedSentence, section_units


def section_text(section: Section) -> SectionText:
    """Without what the rest of the page says about its topic."""
    words = [sentence_words(s) for block in section.english_blocks for s in block.sentences]
    return SectionText(section.title, section_units(section), (), heading_words(section), words)


def section_texts(document: Document) -> list[SectionText]:
    sections = document.english_sections
    texts = [*map(section_text, sections)]
    bias = iter(page_bias(sections, [text.sentences for text in texts]))
    return [text._replace(off_topic_bias=[*islice(bias, len(text.sentences))]) for text in texts]


def list_units(sentences: Sequence[str]) -> list[MarkedSentence]:
    if isinstance(sentences, str):
        raise TypeError("each document must be a list of sentences, not one string")
    texts = (" ".join(s.encode(errors="replace").decode().split()) for s in sentences)
    return [MarkedSentence(t, "" if at else PARAGRAPH) for at, t in enumerate(filter(None, texts))]


def lone_section(heading: str, units: Sequence[MarkedSentence]) -> SectionText:
    """A section that is a whole page."""
    return SectionText(heading, units, units_bias([(heading, units)]))


def in_groups(run: Callable[[list[Request]], list[Output]]) -> Run:
    def answer(groups: Sequence[Sequence[Request]]) -> list[list[Output]]:
        outputs = iter(run([request for group in groups for request in group]))
        return [[next(outputs) for _ in group] for group in groups]

    return answer
