"""The `empty-section` rule."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import zip_longest

from coherlint.document import Heading
from coherlint.document.listings import is_version
from coherlint.rules.candidate import Candidate
from coherlint.rules.page import Page
from coherlint.rules.rule import Check, Rule
from coherlint.rules.word_edits import quoted

_MOST_WORDS = 9


def _empty_sections(page: Page, previous: Page | None) -> Iterator[Candidate]:
    empty = list(_empty_headings(page))
    emptied: set[str] = set()
    if empty and previous:
        emptied = {heading.text for heading in previous.document.headings}
        emptied -= {heading.text for heading, _ in _empty_headings(previous)}
    links = [link.start for link in page.document.links]
    for heading, following in empty:
        candidate = page.at_heading(
            heading, f"The section {quoted(heading.text)} has nothing under it."
        )
        has_link = bisect_left(links, heading.start) < bisect_left(links, heading.end)
        if heading.text in emptied:
            yield candidate
        elif following and following.level == heading.level:
            yield candidate.exempt("it may share the text of the next heading")
        elif len(page.document.headings) == 1:
            yield candidate.exempt("it is the title of a page that a site generator may fill")
        else:
            yield candidate.exempt("the heading is the content", _says_it_all(heading) or has_link)


def _empty_headings(page: Page) -> Iterator[tuple[Heading, Heading | None]]:
    headings, end = page.document.headings, len(page.document.source.text)
    for heading, following in zip_longest(headings, headings[1:]):
        is_blank = page.document.is_blank(heading.end, following.start if following else end)
        if is_blank and heading.text and not (following and following.level > heading.level):
            yield heading, following


def _says_it_all(heading: Heading) -> bool:
    """A sentence, a signature or an entry, set as a heading."""
    text = heading.text
    is_sentence = text.endswith((".", "!")) or text.count(" ") >= _MOST_WORDS
    return (
        is_sentence
        or is_version(text)
        or any(mark in text for mark in ("`", "(", ": ", "<<<"))
        or not text[-1].isascii()
    )


RULE = Rule(
    name="empty-section",
    message="This section has nothing under it.",
    advice="Write the section, or delete its heading.",
    what="A heading with nothing under it.",
    exactly="A heading with nothing under it",
    why="The table of contents promises an answer that the page does not give.",
    example="# Jobs\n\nA job waits until a worker is free.\n\n## Priorities",
    fixed="# Jobs\n\nA job waits until a worker is free.\n\n## Priorities\n\nUrgent jobs go first.",
    checks=(Check(_empty_sections),),
)
