"""A possible finding, before thresholds and before overlapping ones are merged."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Suspect:
    rule: str
    score: float
    sentences: range
    """Indices into the section's sentences."""
    copy_of: range | None = None
    exact: bool = False
    """Found by its words alone, and so reported at any threshold."""
