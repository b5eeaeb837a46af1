"""Sentences that come in pairs: "The first ..." and "The second ...", "One" and "The other"."""

import re
from collections.abc import Sequence

_EARLIER = re.compile(r"(?i)(?:the (?:first|former)|one|on (?:the )?one hand)\b")
_LATER = re.compile(r"(?i)(?:(?:the|a) (?:second|third)|(?:on )?the (?:other|latter)|another)\b")


def points_ahead(sentences: Sequence[str]) -> bool:
    """Whether the later sentence of a pair comes before the earlier one.

    "This" and "that" are no such cue: they often point at a heading or at code.
    """
    earlier, later = (
        next((at for at, text in enumerate(sentences) if opening.match(text)), None)
        for opening in (_EARLIER, _LATER)
    )
    return earlier is not None and later is not None and later < earlier
