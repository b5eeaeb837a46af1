"""The short form of `coherlint explain FILE:LINE`. The diagnostic beside it has the message."""

import re

from coherlint.document import Source
from coherlint.reports.text import inert
from coherlint.reports.wording import words_at_fault
from coherlint.results import Finding

_MARKUP = re.compile(r"[!#$&*:<>@[\\\]_`|~]|\.(?=\w)")
"""With what would make a link of an address."""


def hover_text(finding: Finding, source: Source, is_markdown: bool) -> str:
    def plain(text: str) -> str:
        return _MARKUP.sub(r"\\\g<0>", text) if is_markdown else text

    name = f"**{finding.rule}**" if is_markdown else finding.rule
    basis = (
        "from an exact check"
        if finding.threshold is None
        else f"below the threshold of {finding.threshold:.2f}"
    )
    words = words_at_fault(finding, source)
    parts = [
        f"{name}: score {finding.score:.2f}, {basis}",
        words and f"At fault: {plain(words)}",
        finding.advice,
        f"Fix: {plain(inert(finding.fix.title))}" if finding.fix else "",
    ]
    return "\n\n".join(filter(None, parts))
