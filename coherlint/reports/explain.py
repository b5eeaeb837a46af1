"""What `coherlint explain [RULE]` prints."""

from collections.abc import Iterator

from click import style

from coherlint.rules.registry import RULES
from coherlint.rules.rule import Rule


def rule_list(columns: int) -> Iterator[str]:
    from coherlint.reports.drawing import hanging, plain

    longest = max(map(len, RULES))
    for rule in RULES.values():
        what = rule.what + " Off by default." * (not rule.default)
        yield from hanging([(plain(f"{rule.name:<{longest}}  ", "bold"), plain(what))], columns)
    yield "\nRun `coherlint explain RULE` for an example and how to mend it."
    yield "Run `coherlint explain FILE:LINE` for the evidence about a sentence."


def explanation(rule: Rule, columns: int) -> Iterator[str]:
    from coherlint.reports.drawing import hanging, plain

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
        yield from hanging(((plain("  "), plain(line)) for line in text.split("\n")), columns)
