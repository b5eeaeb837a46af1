"""Markdown's footnotes and references that have no definition, and so stay in the text."""

import re
from collections.abc import Iterator

from coherlint.document import Span
from coherlint.document.targets import Targets, key
from coherlint.index.project import Project
from coherlint.regex import regex
from coherlint.rules.candidate import Candidate
from coherlint.rules.page import CODE, Hit, Page
from coherlint.rules.rule import Check, Scope
from coherlint.rules.word_edits import quoted
from coherlint.sites.references import FORMATS
from coherlint.sites.site import State
from coherlint.sites.verdicts import generator_of, judge_definition

_FOOTNOTE = regex(r"(?<=[^\s\\\[(/^*+?=|-])\[\^(?!a-z|A-Z|0-9)[\w-]{1,40}\](?![*+?{\w\[])")
_REFERENCE = regex(
    r"(?<![^\s(])\[(?P<text>[^\[\]\n]{2,80})\]"
    r"\[(?P<label>[^\W\d][\w -]{1,40}|\d{1,3}|)\](?![\w\[(])"
)
_ONE_WORD = regex(r"\w*")
_FEWEST_SHARED = 3
"""A page that defines nothing and uses so many labels has its definitions added to it."""


def _undefined(page: Page, project: Project | None = None) -> Iterator[Candidate]:
    if not page.document.has_bracket_links or page.document.format not in FORMATS:
        return
    hits = [(hit, "footnote", hit.match[0][1:-1]) for hit in page.search(_FOOTNOTE)]
    links = [hit for hit in page.search(_REFERENCE) if _is_link(page, hit)]
    hits += [(hit, "link", hit.match["label"] or _text(hit)) for hit in links]
    labels = {label for _, what, label in hits if what == "link"}
    for hit, what, label in hits:
        span = hit.span()
        candidate = page.at_words(
            span, f"The {what} {quoted(f'[{label}]')} is not defined on this page."
        )
        if "\\" in page.source(Span(span.start - 1, span.end)):
            yield candidate.exempt("it is escaped")
        elif (state := _state(page, project, label, len(labels))) <= State.UNSEEN:
            yield candidate.exempt("a site generator may define it", state)


def _is_link(page: Page, hit: Hit) -> bool:
    """Brackets also hold tags, citations and the indices of a table."""
    text, label = hit.match["text"], hit.match["label"]
    if CODE in text:
        return True
    if not re.search(r"[^\W\d]{2}", text) or (
        label and (text[0] + label[0]).isupper() and label[0].isalpha()
    ):
        return False
    is_bare = _ONE_WORD.fullmatch(text) and _ONE_WORD.fullmatch(label)
    return not is_bare or bool(page.document.anchors.definitions)


def _text(hit: Hit) -> str:
    start, end = hit.match.span("text")
    return hit.sentence.text[start - hit.base : end - hit.base]


def _state(page: Page, project: Project | None, label: str, count: int) -> State:
    anchors = page.document.anchors
    # Some parsers accept a definition in more places, and Pandoc takes a heading for one.
    is_pandoc = page.filename.lower().endswith((".qmd", ".rmd"))
    if key(label) in page.document.derived.get(_state, lambda: {*map(key, anchors.definitions)}):
        return State.FOUND
    if is_pandoc and Targets(page.document).headings(label):
        return State.FOUND
    if anchors.generators or (anchors.includes and not project):
        return State.UNSEEN
    if not project or project.ask(generator_of)[0] == "forge":
        is_object = "`" in label and not anchors.definitions
        if is_object or (count >= _FEWEST_SHARED and not anchors.definitions):
            return State.UNSEEN
    return project.ask(judge_definition, label, *anchors.includes) if project else State.DEAD


CHECKS = (Check(_undefined, Scope.PROJECT),)
