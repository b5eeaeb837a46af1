"""What a check finds."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from coherlint.document import Edit, Range, Span
from coherlint.document.moving import moved_span
from coherlint.results import Fix

PLACE = "\0"
"""In a message, it becomes the related place, as in "on line 7" or "in docs/setup.md:7"."""


class Elsewhere(NamedTuple):
    """A place in another page of the project."""

    page: str
    range: Range


@dataclass(frozen=True, slots=True)
class Candidate:
    """A possible finding, before exemptions, thresholds, merging and suppression."""

    span: Span
    text: str
    window: Span
    sentences: range = range(0)
    """Indices into `Page.sentences`. Empty for a fault outside the prose, such as a heading."""
    lowers_scores_of: frozenset[int] = frozenset()
    """The sentences whose scores such a fault lowers."""
    message: str = ""
    score: float = 0.0
    focus: Span | None = None
    related: Span | None = None
    elsewhere: Elsewhere | None = None
    """In the place of `related`."""
    fix: Fix | None = None
    """It is tried on the page before it is offered."""
    advice: str = ""
    """In the place of its check's."""
    exemption: str = ""
    """Why the check has nothing to say here."""
    outranks: bool = False
    """Whether it goes before the model's candidates on its own sentences, whatever their scores."""
    rule: str = ""
    threshold: str = ""
    """The name of the threshold that its score must be below. The pipeline sets this and `rule`."""

    @property
    def exact(self) -> bool:
        return not self.threshold

    def exempt(self, reason: str, applies: object = True) -> "Candidate":
        """A copy with this exemption, if it applies and there is none yet."""
        return replace(self, exemption=reason) if applies and not self.exemption else self

    def reaching(self, end: int) -> "Candidate":
        """A copy whose window goes at least this far, so that an edit there belongs to it."""
        return replace(self, window=Span(self.window.start, max(self.window.end, end)))

    def moved(self, by: int, sentences: int) -> "Candidate":
        """From a section alone to its place in a page."""
        run, fix = self.sentences, self.fix
        edits = (
            Edit(start + by, end + by, text) for start, end, text in (fix.edits if fix else ())
        )
        return replace(
            self,
            span=moved_span(self.span, by),
            window=moved_span(self.window, by),
            sentences=range(run.start + sentences, run.stop + sentences) if run else run,
            lowers_scores_of=frozenset(at + sentences for at in self.lowers_scores_of),
            focus=self.focus and moved_span(self.focus, by),
            related=self.related and moved_span(self.related, by),
            fix=fix and replace(fix, edits=tuple(edits)),
        )
