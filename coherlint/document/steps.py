"""Tell sentences whose order has a meaning of its own: instructions, and steps in time.

It errs towards calling a sentence a step, since that only withholds a proposed order.
"""

import re

_SEQUENCE = re.compile(
    r"(?i)\b(?:then|before(?:hand)?|after(?:wards?)?|until|once|finally|lastly|subsequently"
    r"|prior to|steps? \d+)\b|\b(?:first|second|third|next|last|now)(?:ly)?(?:,|\.$)"
    r"|^\W*(?:\d+|[a-z])[.)] |^(?:next|now|firstly)\b"
)
_DUTY = re.compile(
    r"(?i)\b(?:you|we|users?)(?:['’]ll| will| also| first| now)* "
    r"(?:must|should|needs? to|ha(?:ve|s) to)\b|\b(?:must|should|needs? to) be \w+(?:ed|un|et|ne)\b"
    r"|\blet['’]s\b"
)
_CLAUSE_OPENING = re.compile(
    r"(?i)(?:^\W*|[,:;] )(?:(?:and|so|also|just|simply|first|now|optionally),? )*"
    r"(?P<first>[a-z]+(?:['’-][a-z]+)*)(?= (?P<second>`|[\w'’]+)|)"
)
_COMMANDS = frozenset(
    "add always apply ask avoid back be begin build call change check choose clear click clone "
    "close commit configure confirm connect copy create define delete deploy disable do "
    "don't don’t "
    "download drag edit enable ensure enter execute export fill find follow generate get give go "
    "import insert install keep launch leave load log look make merge move navigate never open "
    "pass paste pick please press pull push put read reboot remember remove rename repeat replace "
    "restart restore revoke run save select send set sign specify start stop submit switch take "
    "test try turn type uninstall update upgrade upload use verify wait write".split()
)
_OBJECTS = frozenset(
    "` a an the this that these those your our its their it them all any each every both some "
    "one another everything up off out down away".split()
)
_NO_VERBS = frozenset(
    "a about above across against all along also although among an and any are as at be because "
    "behind below between beyond both but by can currently despite does each either even every "
    "for from given has have here how however if in inside instead into is it like many maybe most "
    "neither no nor not often on one only or otherwise outside over perhaps since so some "
    "sometimes such than that the there therefore these they this those though through throughout "
    "thus to today under unless unlike upon via was we were what when whenever where whereas "
    "whether which while who why with within without yet you".split()
)


def is_step(text: str) -> bool:
    if _SEQUENCE.search(text) or _DUTY.search(text):
        return True
    return any(map(_is_command, _CLAUSE_OPENING.finditer(text)))


def _is_command(opening: re.Match[str]) -> bool:
    """A known verb, or any bare word that takes an object."""
    first, second = opening["first"].lower(), (opening["second"] or "").lower()
    is_bare = first not in _NO_VERBS and not re.search(r"(?:[^s]s|\w{3}ing|[^e]ed|\w{4}ly)$", first)
    return first in _COMMANDS or (is_bare and second in _OBJECTS)
