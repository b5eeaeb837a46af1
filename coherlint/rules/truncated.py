"""The `truncated` rule."""

import re
from collections.abc import Iterator

from coherlint.rules.exemptions import (
    CONTINUATION,
    LABELLED,
    LEAD_IN,
    LISTING,
    POINTER,
    has_stop,
    word_count,
)
from coherlint.rules.page import Candidate, Page, PageSentence
from coherlint.rules.rule import Check, Exemption, Needs, Rule

_NEEDS_A_NOUN = re.compile(r"(?:[A-Za-z]{2} a| (?:an|the|our|your|its|their|every))$")
_ARTICLE = re.compile(r" (?:an?|the)$")
_OPEN_END = re.compile(
    r" (?:an?|the|y?our|its|their|and|or|but|if|because|which|than|as|of|for|with|from|by"
    r"|(?<! not )(?<! have )(?<! need )(?<! want )(?<! like )(?<! wish )(?<! able )to)\.+$"
)


def _ends_on_an_article(page: Page) -> Iterator[Candidate]:
    """No list or later paragraph may go on with it."""
    for s in page.sentences:
        if _NEEDS_A_NOUN.search(s.text[-10:]) and s.text.count(" ") >= 4:
            resumed = s.after and (s.after.block.styled or not s.after.text[0].isupper())
            if not resumed and s.block.followed_by != "list":
                yield page.candidate(s.index)


def _needs_no_stop(s: PageSentence) -> bool:
    """Entries and pointers often go without a stop, but none ends on an article."""
    is_entry = s.opens_block and (
        s.block.kind == "item" or s.block.styled or LABELLED.match(s.text)
    )
    return bool(is_entry or POINTER.match(s.text)) and not (
        has_stop(s.text) or _ARTICLE.search(s.text)
    )


def _introduces_a_quote(s: PageSentence) -> bool:
    return (
        s.text.endswith(",")
        and s.after is not None
        and s.after.block.kind == "quote" != s.block.kind
    )


_EXEMPTIONS = (
    LISTING,
    LEAD_IN,
    CONTINUATION,
    Exemption("it is too short to judge", lambda s: word_count(s.text) < 3),
    # The model doubts sound endings such as "is built in." and "see how."
    Exemption(
        "it has its full stop", lambda s: has_stop(s.text) and not _OPEN_END.search(s.text[-30:])
    ),
    Exemption(
        "the next paragraph goes on with it",
        lambda s: s.closes_block and s.after and s.after.text[0].islower(),
    ),
    Exemption("it introduces a quote", _introduces_a_quote),
    Exemption("entries and pointers need no full stop", _needs_no_stop),
)

RULE = Rule(
    name="truncated",
    position=4,
    message="This sentence breaks off.",
    advice="Finish the sentence, or delete what is left of it.",
    what="A sentence that breaks off.",
    why="The missing part is usually the point: the condition, the name or the next step.",
    example="Backups run every night. To restore one, stop the service and copy the",
    fixed="Backups run every night. To restore one, stop the service and copy the archive "
    "into the data folder.",
    checks=(
        Check(_ends_on_an_article, exemptions=(LISTING,)),
        Check(lambda page: page.classified_as("truncated"), Needs.SCORES, _EXEMPTIONS),
    ),
)
