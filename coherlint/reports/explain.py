"""What `coherlint explain` prints."""

import textwrap
from collections.abc import Iterator

from click import style

from coherlint.rules.registry import RULES
from coherlint.rules.rule import Rule


def rule_list() -> Iterator[str]:
    for rule in RULES.values():
        yield f"{style(f'{rule.name:<13}', bold=True)} {rule.what}"
    yield "\nRun `coherlint explain RULE` for an example and how to mend it."


def explanation(rule: Rule, columns: int) -> Iterator[str]:
    yield style(rule.name, fg="red", bold=True)
    for title, text in (
        ("What it finds", rule.what),
        ("Why it matters", rule.why),
        ("Example", rule.example),
        ("How to fix it", rule.advice),
        ("Fixed", rule.fixed),
        ("If it is meant", f"Put <!-- coherlint-disable-next {rule.name} --> above the paragraph."),
    ):
        yield f"\n{style(title, bold=True)}"
        yield textwrap.indent(textwrap.fill(text, columns - 2, break_on_hyphens=False), "  ")
