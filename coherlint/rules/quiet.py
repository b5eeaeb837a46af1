"""Where docs are disjointed on purpose, so that a low score means nothing."""

import re
from pathlib import PurePath

from coherlint.document import Section
from coherlint.scoring.page import ScoredSection

_LISTING_FILE = re.compile(
    r"(?i)(?:change[-_ ]?log|changes|history|news|release[-_ ]?notes|releases|(?:un)?licen[cs]e"
    r"|copying|notice|authors|contributors|credits)(?:[-_.](?:v?\d.*|mit|apache|bsd|gpl.*))?"
)
_LISTING_HEADING = re.compile(
    r"(?i)\W*(?:change ?log|release notes|(?:release|version|revision) history|unreleased"
    r"|(?:\w+ ){0,2}licen[cs]e|copyright(?: and licen[cs]e)?|see also|references|further reading"
    r"|(?:table of )?contents|credits|acknowledge?ments?|citation|authors?|contributors"
    r"|(?:version |release |v)?\d+\.\d+\.\d+\S*(?:\W+[\d\W]*)?)\W*"
)
_POINTER = re.compile(
    r"(?i)[(\s]*(?:(?:please|also),? )*(?:see|refer to|check out|(?:read|learn) more"
    r"|for (?:more|further|additional|details))\b"
)
_FINAL = re.compile(r"""[.!?…]["'”’)\]]*(?: ?[^\w\s`]+)?$""")
_ARTICLE = re.compile(r" (?:an?|the)$")
_OPEN_END = re.compile(
    r" (?:an?|the|y?our|its|their|and|or|but|if|because|which|than|as|of|for|with|from|by"
    r"|(?<! not )(?<! have )(?<! need )(?<! want )(?<! like )(?<! wish )(?<! able )to)\.+$"
)
_LABELLED = re.compile(r"(?:\S+ ){0,2}\S+:\s")


def is_listing_file(filename: str) -> bool:
    return bool(_LISTING_FILE.fullmatch(PurePath(filename).stem))


def is_listing(section: Section) -> bool:
    """Changelogs, licences and reading lists are made of entries that do not follow each other."""
    return any(_LISTING_HEADING.fullmatch(heading.text) for heading in section.headings)


def has_stop(text: str) -> bool:
    return bool(_FINAL.search(text[-30:]))


def may_report(rule: str, section: ScoredSection, at: int) -> bool:
    """Whether this rule has anything to say about a sentence of this shape, in this place."""
    scored = section.sentences[at]
    text, block = scored.sentence.text, scored.block
    first, last = scored.sentence is block.sentences[0], scored.sentence is block.sentences[-1]
    words = len(re.sub(r"`[^`]*`", "code", text).split())
    leads_in = text.endswith(":") or (last and bool(block.followed_by) and not has_stop(text))
    goes_on = first and text[0].islower()  # after a code block, or as the rest of a list's lead-in
    if leads_in or words < 3:
        return False
    if rule == "truncated":
        if has_stop(text) and not _OPEN_END.search(text[-30:]):
            return False  # the model doubts sound endings such as "is built in." and "see how."
        following = section.sentences[at + 1 : at + 2] if last else []
        resumes = any(after.sentence.text[0].islower() for after in following)
        quotes = block.kind != "quote" and any(after.block.kind == "quote" for after in following)
        is_entry = first and (block.kind == "item" or block.styled or bool(_LABELLED.match(text)))
        # Entries and pointers often go without a stop, but none ends on an article.
        needs_no_stop = (is_entry or bool(_POINTER.match(text))) and not _ARTICLE.search(text)
        introduces = quotes and text.endswith(",")
        return not (resumes or goes_on or introduces or (needs_no_stop and not has_stop(text)))
    if words < 4 or not has_stop(text) or goes_on:
        return False
    if rule == "garbled":
        return not (first and block.opens_item and words < 10)
    stands_alone = first and (
        block.opens_item or block.kind != "paragraph" or _LABELLED.match(text)
    )
    return len(section.sentences) > 1 and not stands_alone and not (last and _POINTER.match(text))
