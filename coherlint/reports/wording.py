"""What several formats, and editors, say about a finding."""

import os
from collections import Counter
from pathlib import Path

from click import style

from coherlint.document import Range, Source
from coherlint.project.git import repository_root
from coherlint.reports.text import inert, inert_path
from coherlint.results import Finding, Fix
from coherlint.rules.registry import RULES
from coherlint.rules.word_edits import quoted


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
    return f"{place}: {style(finding.rule, fg='red', bold=True)} {message}"


def repository_path(path: str) -> str:
    """GitHub knows a file by its path from the repository's root, wherever the command ran."""
    real = Path(os.path.realpath(path))
    roots = filter(None, map(repository_root, (Path(), real.parent)))
    return next((real.relative_to(r).as_posix() for r in roots if real.is_relative_to(r)), path)


def related_place(finding: Finding) -> tuple[str, Range]:
    if finding.related:
        return RULES[finding.rule].related, finding.related
    return "The sentences around it", finding.window
