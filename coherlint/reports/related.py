"""Name a finding's related place in another file as the reader of a format can find it."""

from dataclasses import replace

from coherlint.reports.wording import related_place, repository_path
from coherlint.results import Finding


def with_related_path(finding: Finding, path: str) -> Finding:
    """With another path to the same file, in its message too."""
    line = related_place(finding)[1].start.line
    parts = finding.message.rsplit(f"in {finding.related_path}:{line}", 1)
    return replace(finding, message=f"in {path}:{line}".join(parts), related_path=path)


def from_repository(finding: Finding) -> Finding:
    path = finding.related_path
    return with_related_path(finding, repository_path(path)) if path else finding


def description(finding: Finding) -> str:
    """For a format that shows only text. It names the other file, if the message does not."""
    text, (label, place) = f"{finding.message} {finding.advice}", related_place(finding)
    where = f"{finding.related_path}:{place.start.line}"
    return f"{text} {label}: {where}" if finding.related_path and where not in text else text
