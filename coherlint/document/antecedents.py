"""Sentences whose opening words point back at another: "The second ...", "That folder ..."."""

import re
from collections.abc import Sequence

from coherlint.document.terms import topic_terms

_EARLIER = re.compile(r"(?i)(?:the (?:first|former)|one|on (?:the )?one hand)\b")
_LATER = re.compile(r"(?i)(?:(?:the|a) (?:second|third)|(?:on )?the (?:other|latter)|another)\b")
_POINTING = re.compile(r"(?i)(?:\w+ of )?(?:this|that|these|those|such) (?:an? )?(\w+)")


def points_ahead(sentences: Sequence[str]) -> bool:
    """Whether one of them points back at what only a later one has."""
    for at, text in enumerate(sentences):
        before, after = sentences[:at], sentences[at + 1 :]
        if _LATER.match(text):
            found = [any(map(_EARLIER.match, some)) for some in (before, after)]
        elif pointing := _POINTING.match(text):
            noun = topic_terms(pointing[1])
            found = [any(noun & topic_terms(s) for s in some) for some in (before, after)]
        else:
            continue
        if found == [False, True]:
            return True
    return False
