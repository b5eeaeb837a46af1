"""What several formats, and editors, say about a finding."""

from click import style

from coherlint.document import Range
from coherlint.reports.text import inert_path
from coherlint.results import Finding
from coherlint.rules.registry import RULES


def advice(finding: Finding) -> str:
    if not finding.order:
        return RULES[finding.rule].advice
    numbers = [str(sorted(finding.order).index(place) + 1) for place in finding.order]
    return f"The sentences read better in the order {', '.join(numbers)}."


def headline(path: str, finding: Finding) -> str:
    place = style(inert_path(path), bold=True) + f":{finding.start.line}:{finding.start.column}"
    return f"{place}: {style(finding.rule, fg='red', bold=True)} {finding.message}"


def related_place(finding: Finding) -> tuple[str, Range]:
    if finding.related:
        return "The other copy", finding.related
    return "The sentences around it", finding.window
