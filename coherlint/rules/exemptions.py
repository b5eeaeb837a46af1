"""Places where docs are disjointed on purpose, for the rules that must stay quiet there."""

from coherlint.document.quotations import SIC
from coherlint.regex import regex
from coherlint.rules.page import PageSentence
from coherlint.rules.rule import Exemption

POINTER = regex(
    r"(?i)[(\s]*(?:(?:please|also),? )*(?:see|refer to|check out|(?:read|learn) more"
    r"|for (?:more|further|additional|details))\b"
)
LABELLED = regex(r"(?:\S+ ){0,2}\S+:\s")
_FINAL = regex(r"""[.!?…]["'”’)\]]*(?: ?[^\w\s`]+)?$""")
_CODE = regex(r"`[^`]*`")


def has_stop(text: str) -> bool:
    return bool(_FINAL.search(text[-30:]))


def word_count(text: str) -> int:
    return len(_CODE.sub("code", text).split())


def _leads_in(s: PageSentence) -> bool:
    return s.text.endswith(":") or (
        s.closes_block and bool(s.block.followed_by) and not has_stop(s.text)
    )


def _opens_entry(s: PageSentence) -> bool:
    is_entry = s.block.opens_item or s.block.kind != "paragraph" or LABELLED.match(s.text)
    return s.opens_block and bool(is_entry)


def _is_marked_sic(s: PageSentence) -> bool:
    return bool(SIC.search(s.text) or (s.after and SIC.match(s.after.text)))


MARKED_SIC = Exemption("it is marked [sic]", _is_marked_sic)
LISTING = Exemption("it stands in a changelog, licence or reading list", lambda s: s.listing)
LEAD_IN = Exemption("it leads in to what follows", _leads_in)
CONTINUATION = Exemption(
    "it goes on from code or a lead-in", lambda s: s.opens_block and s.text[0].islower()
)
NOT_A_WHOLE_SENTENCE = (
    LEAD_IN,
    CONTINUATION,
    Exemption("it is too short to judge", lambda s: word_count(s.text) < 4),
    Exemption("it has no full stop", lambda s: not has_stop(s.text)),
)
NOT_RUNNING_PROSE = (
    LISTING,
    *NOT_A_WHOLE_SENTENCE,
    Exemption("it has no neighbours", lambda s: not (s.before or s.after)),
    Exemption("it opens a list item, a quote or a labelled entry", _opens_entry),
    Exemption("it is a closing pointer", lambda s: s.closes_block and POINTER.match(s.text)),
)
"""For the rules about topic and order."""


def is_running_prose(sentence: PageSentence) -> bool:
    return not any(exemption.applies(sentence) for exemption in NOT_RUNNING_PROSE)
