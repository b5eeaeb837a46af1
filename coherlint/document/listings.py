"""Tell changelogs, licences and reading lists by their text. Their entries stand alone."""

from typing import Literal

from coherlint.document.structure import Block, Section
from coherlint.regex import regex

Listing = Literal["changelog", "licence", "reading list"]
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])"
)
_NUMBERED_PART = r"(?:section|chapter|part|step|rule|item|clause|figure|table|example|exercise) "
_ADDRESS = r"\d{1,3}+(?:\.\d{1,3}+){3}(?:[:/]\d|(?<=0\.0\.[01])|(?<=\.255))"
_VERSION_HEADING = regex(
    rf"(?i)\W*+(?:unreleased|(?:version |release |v)\d++\.\d\S*+|\d{{4}}-\d\d-\d\d"
    rf"|(?!{_NUMBERED_PART})(?P<name>[\w.-]++ )?(?!{_ADDRESS})v?\d++\.\d++\.\d\S*+)"
    rf"(?P<rest>(?:[\d\W]|{_MONTH}|(?<=\d)(?:st|nd|rd|th)|(?:un)?released|yanked|tbd)*+)"
)
_DATED = regex(r"(?i)\d{4}|released|yanked|tbd")
_CHANGES_HEADING = regex(
    r"(?i)\b(?:change(?:s|d|log)|change log|releases|release notes|history|news|what['’]s new"
    r"|added|fixe[sd]|bug ?fix(?:es)?|removed|deprecat(?:ed|ions)|improvements|enhancements"
    r"|highlights|new features|contributors)\b"
)
_CHANGE = regex(
    r"(?i)^\W*+(?:[\w-]++: )?(?:add|fix|remove|change|update|bump|drop|deprecate|improve|rename"
    r"|upgrade|revert)(?:e?[sd]|ped)?\b|#\d"
)
_LEGAL = regex(
    r"(?i)hereby|\blicensor\b|licensed under|this licen[cs]e|all rights reserved|merchantability"
    r"|copyright (?:notice|holder|\(c\)|©|\d{4})|warrant(?=y|ies)|derivative works|\bliable\b"
    r"|redistribution|\bthereof\b"
)
_BINDING = regex(
    r"[Tt]his Licen[cs]e|Licensed under|Licensor|WARRANT"
    r"|(?i:hereby|all rights reserved|merchantability|copyright (?:\(c\)|©|\d{4})|\bthereof\b"
    r"|redistribution and use|in no event)"
)
"""Wording that a licence has, and that a page about licences or warranties lacks."""
_CITATION = regex(r"^\[\d+\]|[(,.] ?(?:19|20)\d\d[a-z]?[).]")
_FEWEST_PROSE_WORDS = 4
_CITED_FOR_EACH = 4
"""A bibliography may have a character of prose for this many in its citations."""


def is_version(heading: str) -> bool:
    return bool(_VERSION_HEADING.fullmatch(heading[:100]))


def listing_kind(section: Section) -> Listing | None:
    if _is_changelog(section):
        return "changelog"
    if _is_licence(section):
        return "licence"
    return "reading list" if _is_reading_list(section) else None


def _is_changelog(section: Section) -> bool:
    """A manual may have a version in its title, or a part for each version of an API."""
    headings = [_VERSION_HEADING.fullmatch(heading.text[:100]) for heading in section.headings]
    if not (versions := [*filter(None, headings)]):
        return False
    if (headings[-1] and not headings[-1]["name"]) or any(
        _DATED.search(version["rest"]) for version in versions
    ):
        return True
    if any(_CHANGES_HEADING.search(heading.text[:100]) for heading in section.headings):
        return True
    changes = sum(b.opens_item and bool(_CHANGE.search(_text(b))) for b in section.blocks)
    return changes > 0 and 3 * changes >= len(section.blocks)


def _is_licence(section: Section) -> bool:
    text = " ".join(map(_text, section.blocks))
    if not any(word in text for word in ("icen", "ICEN", "opyright", "OPYRIGHT", "arrant")):
        return False
    terms = [term.lower() for term in _LEGAL.findall(text)]
    return len(set(terms)) > 1 and 600 * len(terms) > len(text) and bool(_BINDING.search(text))


def _is_reading_list(section: Section) -> bool:
    """Links and citations, with little else but labels. Prose beside a list of links is judged."""
    if sum(b.styled or _is_citation(b) for b in section.blocks) < 2:
        return False
    references = cited = prose = 0
    for block in section.blocks:
        if _is_citation(block):
            references, cited = references + 1, cited + len(_text(block))
        elif _is_prose(block):
            prose += len(_text(block))
        elif block.styled:
            references += any(w.style == "link" for s in block.sentences for w in s.words)
    is_mostly_references = references > 1 and 2 * references >= len(section.blocks)
    return is_mostly_references and _CITED_FOR_EACH * prose <= cited


def _is_citation(block: Block) -> bool:
    text = " ".join(sentence.text for sentence in block.sentences[:6])
    words = text.split() if _CITATION.search(text) else ()
    return 5 * sum(not word.islower() for word in words) > 2 * len(words)


def _is_prose(block: Block) -> bool:
    words = (word for sentence in block.sentences for word in sentence.words)
    plain = sum(w.kind == "word" and w.style != "link" and w.text.islower() for w in words)
    return plain >= _FEWEST_PROSE_WORDS


def _text(block: Block) -> str:
    return " ".join(sentence.text for sentence in block.sentences)
