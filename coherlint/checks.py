"""Run checks, each with only the inputs that it declares."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from coherlint.analysis.signals import Signals
from coherlint.rules.candidate import Candidate
from coherlint.rules.page import Page
from coherlint.rules.registry import RULES
from coherlint.rules.rule import Check, Scope, chosen


def run_checks(
    page: Page,
    rules: Collection[str],
    scopes: Iterable[Scope],
    sensitivity: str,
    inputs: Mapping[str, object],
    thresholds: Mapping[str, float] | None,
) -> list[Candidate]:
    """With `thresholds`, a check may leave out the candidates that pass them."""
    signals, wanted, found = inputs["signals"], set(scopes), []
    absent = {"project"} if inputs["project"] is None else set()
    if not (isinstance(signals, Signals) and signals.verdicts):
        absent.add("signals")
    for rule in filter(rules.__contains__, RULES):
        for check in RULES[rule].checks:
            if (
                check.scope in wanted
                and sensitivity in check.sensitivities
                and absent.isdisjoint(check.needs)
            ):
                name = check.threshold.name if check.threshold else ""
                limit = math.inf if thresholds is None else thresholds.get(name, 0.0)
                given = chosen({**inputs, "threshold": limit}, check.inputs)
                if check.scope is Scope.SECTION:
                    found += page.in_each_section(_run, rule, check, *given)
                else:
                    found += _run(page, rule, check, *given)
    return found


def exact_faults(page: Page, rules: Collection[str]) -> list[Candidate]:
    """What the page alone shows, without a model."""
    inputs = dict.fromkeys(("vectors", "previous", "project", "signals"), None) | {"accepted": ()}
    found = run_checks(page, rules, Scope, "normal", inputs, {})
    return [candidate for candidate in found if candidate.exact and not candidate.exemption]


def _run(page: Page, rule: str, check: Check, *given: object) -> list[Candidate]:
    def exemption(candidate: Candidate) -> str:
        sentences = page.sentences[candidate.sentences.start : candidate.sentences.stop]
        return next((e.reason for e in check.exemptions if any(map(e.applies, sentences))), "")

    return [
        replace(
            candidate,
            rule=rule,
            threshold=check.threshold.name if check.threshold else "",
            advice=candidate.advice or check.advice,
            exemption=candidate.exemption or exemption(candidate),
        )
        for candidate in check.find(page, *given)
    ]
