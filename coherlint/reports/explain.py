"""What `coherlint explain [RULE]` prints."""

import textwrap
from collections.abc import Iterator

from click import style

from coherlint.rules.registry import RULES
from coherlint.rules.rule import Rule


def rule_list() -> Iterator[str]:
    for rule in RULES.values():
        yield (
            f"{style(f'{rule.name:<15}', bold=True)} "
            f"{rule.what}{' Off by default.' * (not rule.default)}"
        )
    yield "\nRun `coherlint explain RULE` for an example and how to mend it."
    yield "Run `coherlint explain FILE:LINE` for the evidence about a sentence."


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
        for line in text.split("\n"):
            yield textwrap.indent(textwrap.fill(line, columns - 2, break_on_hyphens=False), "  ")
