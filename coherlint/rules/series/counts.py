"""Counts that the prose states, such as "three formats"."""

from collections.abc import Container, Iterator
from dataclasses import replace

from coherlint.document import Span
from coherlint.english.numbers import CARDINALS, NUMBER_WORDS
from coherlint.regex import regex
from coherlint.results import Fix
from coherlint.rules.candidate import Candidate
from coherlint.rules.page import Hit, Page
from coherlint.rules.word_edits import quoted, replaced

_WORDS = {word: value for word, value in CARDINALS.items() if 2 <= value <= 20}
_NUMBER = "|".join(f"[{word[0]}{word[0].upper()}]{word[1:]}" for word in _WORDS) + r"|[2-9]|1\d"
_INITIALS = "".join(sorted({word[0] + word[0].upper() for word in _WORDS}))
_COUNT = regex(
    rf"(?=[{_INITIALS}1-9])(?<![^\s(])(?P<number>{_NUMBER}) "
    r"(?:(?!(?:of|or|and|to|in|is|are|for|with|the|more|that|such)\b)[\w-]+ ){0,2}?"
    r"(?P<noun>[a-zA-Z]{2,}(?<![sui])s|criteria|people|children)\b"
    r"(?<!\bhas)(?<!\bwas)(?<!\bits)(?<!\bdoes)"
)
_UNIT = regex(
    r"(?:milli|micro|nano)?seconds|minutes|hours|days|weeks|months|years|times|\w*bytes|bits|digits"
    r"|characters|pixels|spaces|dollars|attempts|retries|follows"
)
_NOT_A_COUNT = regex(
    r"(?i)(?:at (?:least|most)|up to|than|about|around|roughly|over|every|first|last|top"
    r"|next|other|any|\bor|\bto"
    r"|between|within|after|per|version|step|level|phase|stage|part|chapter|tier|table"
    r"|figure|of the last|\d,?) $"
)
_VERSIONED = regex(r" [A-Z][\w.]* $|^(?!The|All)[A-Z]\w* $")
"""As in "Python 3 clients"."""
_ANNOUNCES = regex(
    r"(?i)(?:^|\b(?:are|are the|following|these|ha(?:s|ve)|takes?|of|in|into|with"
    r"|supports?|provides?|offers?"
    r"|includes?|contains?|holds?|requires?|needs?|involves?|defines?|uses?|does|do|runs?"
    r"|accepts?|ships?|has just|exposes?|creates?|adds?|introduces?|returns?|emits?|exports?"
    r"|recogni[sz]es?|implements?|generates?|produces?|expects?|receives?|comprises?)"
    r"(?: (?:only|just|now|currently|basically|mainly|also|exactly))? )$"
)
_STATES = regex(r"\b(?:[Tt]here are|ha(?:s|ve)|takes|accepts|supports|following) $")
_ENDS_SOON = regex(r"(?: [^\s:.]++){0,5}\.")
_EXAMPLES = regex(r"(?i)example|such as|including|e\.g\.|\bbetween\b|assuming|\([^()]*\d")
_ANOTHER = regex(r"\b(?:one|an?other|plus|following|these|steps|some|several)\b")
_ASIDE = regex(r" ?\([^()]*+\)")


def counts(page: Page, sentences: Container[int] | None = None) -> Iterator[Hit]:
    for hit in page.search(_COUNT):
        if (sentences is None or hit.sentence.index in sentences) and not (
            _UNIT.fullmatch(hit.match["noun"])
            or _NOT_A_COUNT.search(hit.before[-20:])
            or (hit.match["number"].isdigit() and _VERSIONED.search(hit.before))
        ):
            yield hit


def stated(hit: Hit) -> int:
    number = hit.match["number"].lower()
    return _WORDS.get(number) or int(number)


def is_only_count(hit: Hit) -> bool:
    return len(_COUNT.findall(hit.sentence.prose[:1000])) == 1


def announces(hit: Hit) -> bool:
    """Whether the wording ties a count to what follows its paragraph."""
    s, after = hit.sentence, _ASIDE.sub("", hit.after)
    if s.text.endswith(":"):
        # In "The reasons for the two kinds are:", the reasons follow.
        leads_in = bool(_ANNOUNCES.search(hit.before)) and not (
            after.endswith(" are:") and hit.before.count(" ") > 3
        )
    else:
        leads_in = bool(_STATES.search(hit.before) and _ENDS_SOON.fullmatch(after))
    return bool(
        s.closes_block
        and leads_in
        and len(hit.after) < 70
        and "," not in after
        and not (_EXAMPLES.search(s.text) or _ANOTHER.search(after))
        and is_only_count(hit)
    )


def miscounted(page: Page, hit: Hit, count: int, found: str, place: Span | None) -> Candidate:
    """`found` says what has that count, with `PLACE` where its place belongs."""
    message = f"This says {quoted(hit.match[0])}, but {found}."
    candidate = replace(page.at_words(hit.span(), message), related=place)
    if count not in _WORDS.values():
        return candidate
    right = str(count) if hit.match["number"].isdigit() else NUMBER_WORDS[count]
    return replace(
        candidate, fix=Fix(f'Write "{right}"', (replaced(hit.words("number")[0], right),))
    )
