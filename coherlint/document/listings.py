"""Tell changelogs, licences and reading lists by their text. Their entries stand alone."""

import re
from typing import Literal

from coherlint.document.structure import Block, Section

Listing = Literal["changelog", "licence", "reading list"]
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*+"
_VERSION_HEADING = re.compile(
    r"(?i)\W*+(?:unreleased|(?:[\w.-]++ )?v?\d++\.\d++\.\d\S*+|(?:version |release "
    r"|v)\d++\.\d\S*+|\d{4}-\d\d-\d\d)"
    rf"(?:[\d\W]|{_MONTH}|(?<=\d)(?:st|nd|rd|th)|(?:un)?released|yanked|tbd)*+"
)
_LEGAL = re.compile(
    r"(?i)hereby|\blicensor\b|licensed under|this licen[cs]e|all rights reserved|merchantability"
    r"|copyright (?:notice|holder|\(c\)|©|\d{4})|warrant(?:y|ies)|derivative works|\bliable\b"
    r"|redistribution|\bthereof\b"
)
_CITATION = re.compile(r"^\[\d+\]|[(,.] ?(?:19|20)\d\d[a-z]?[).]")


def is_version(heading: str) -> bool:
    return bool(_VERSION_HEADING.fullmatch(heading[:100]))


def listing_kind(section: Section) -> Listing | None:
    if any(is_version(heading.text) for heading in section.headings):
        return "changelog"
    text = " ".join(sentence.text for block in section.blocks for sentence in block.sentences)
    if any(word in text for word in ("icen", "ICEN", "opyright", "OPYRIGHT", "arrant")):
        terms = [term.lower() for term in _LEGAL.findall(text)]
        if len(set(terms)) > 1 and 600 * len(terms) > len(text):
            return "licence"
    references = sum(map(_is_reference, section.blocks))
    return "reading list" if references > 1 and 3 * references >= 2 * len(section.blocks) else None


def _is_reference(block: Block) -> bool:
    if block.styled:
        return True
    text = " ".join(sentence.text for sentence in block.sentences[:6])
    words = text.split() if _CITATION.search(text) else ()
    return 5 * sum(not word.islower() for word in words) > 2 * len(words)
