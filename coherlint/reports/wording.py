"""What several formats, and editors, say about a finding or a score."""

import os
from collections import Counter
from pathlib import Path

from click import style

from coherlint.document import Range, Source
from coherlint.project.git import repository_root
from coherlint.reports.text import inert, inert_path
from coherlint.results import Finding, Fix
from coherlint.rules.registry import RULES
from coherlint.rules.word_edits import place_of, quoted

COLOURS = {"error": "red", "warning": "yellow"}


def rule_counts(rules: Counter[str]) -> str:
    return ", ".join(f"{count} {rule}" for rule, count in rules.most_common())


def fix_options(fix: Fix) -> str:
    return "--fix" if fix.safe else "--fix --unsafe-fixes"


def fix_line(fix: Fix) -> str:
    return f"{fix_options(fix)}: {inert(fix.title)}"


def words_at_fault(finding: Finding, source: Source) -> str:
    """In quotes, or nothing if the finding blames whole sentences."""
    if not finding.focus:
        return ""
    return inert(quoted(" ".join(source.text[slice(*source.span(finding.focus))].split())))


def headline(path: str, finding: Finding) -> str:
    place = style(inert_path(path), bold=True) + f":{finding.start.line}:{finding.start.column}"
    message = inert(finding.message) + (f" (cell {finding.cell})" if finding.cell else "")
    label = style(rule_label(finding), fg=COLOURS[finding.severity], bold=True)
    return f"{place}: {label} {message}"


def rule_label(finding: Finding) -> str:
    return finding.rule + " warning:" * (finding.severity == "warning")


def repository_path(path: str) -> str:
    """GitHub knows a file by its path from the repository's root, wherever the command ran."""
    real = Path(os.path.realpath(path))
    roots = filter(None, map(repository_root, (Path(), real.parent)))
    return next((real.relative_to(r).as_posix() for r in roots if real.is_relative_to(r)), path)


def related_place(finding: Finding) -> tuple[str, Range]:
    if finding.related:
        return RULES[finding.rule].related, finding.related
    return "The sentences around it", finding.window


def related_note(finding: Finding, source: Source) -> str:
    """Where the second place is, or nothing if the finding has none."""
    if not finding.related:
        return ""
    start = finding.related.start
    place = (
        f"in {finding.related_path}:{start.line}"
        if finding.related_path
        else place_of(start.line, source.cell_number(source.offset(start)))
    )
    return f"{RULES[finding.rule].related} is {place}."


def related_text(finding: Finding, source: Source) -> str:
    """As it is written, on one line. `source` is that of the file that has it."""
    if not finding.related:
        return ""
    return " ".join(source.text[slice(*source.span(finding.related))].split())


def score_label(score: float | None) -> str:
    """A score below a half means a finding, so it is never rounded up to one."""
    return "-" if score is None else f"{min(score, 0.49) if score < 0.5 else score:.2f}"


def score_basis(finding: Finding) -> str:
    limit = finding.threshold
    basis = "from an exact check" if limit is None else f"below the threshold of {limit:.2f}"
    return f"{score_label(finding.score)}, {basis}"


def standing(percentile: int | None) -> str:
    """What a page's score means against published pages. Nothing, if the model does not know."""
    if percentile is None:
        return ""
    side, share = ("lower", 100 - percentile) if percentile < 50 else ("higher", percentile)
    return f"{side} than {'99 in 100' if share >= 99 else f'{share // 10} in 10'} published pages"
