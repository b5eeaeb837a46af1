"""The `connective` rule."""

from collections.abc import Iterator
from dataclasses import replace

from coherlint.analysis.signals import Signals
from coherlint.document import Span
from coherlint.models.adapters.base import with_odds_times
from coherlint.regex import regex
from coherlint.rules.candidate import Candidate
from coherlint.rules.exemptions import LISTING
from coherlint.rules.page import Page
from coherlint.rules.rule import Check, Exemption, Rule, Threshold
from coherlint.rules.word_edits import quoted

_SIGNALS = {
    "a contrast, but this sentence does not go against what comes before": (
        "However|But|Yet|Instead|Nevertheless|Nonetheless|Conversely|(?:In|By) contrast|Even so"
        "|On the (?:other hand|contrary)|Despite (?:this|that)|Still(?=,)|That said"
    ),
    "a result, but this sentence does not follow from what comes before": (
        "Therefore|So(?! far| that| long)|Thus(?! far)|Hence|Consequently|Accordingly|As a result"
        "|(?:Because of|For) (?:this|that)(?: reason)?(?=,)|Th(?:is|at) is why|That['’]s why"
        "|It follows|Th(?:is|at) (?:shows|proves|means)|Clearly|Evidently"
    ),
    "an example, but this sentence gives none of what comes before": "For (?:example|instance)",
    "a likeness, but this sentence is not like what comes before": (
        "Similarly|Likewise|In the same way"
    ),
    "an alternative, but what comes before leaves none open": "Otherwise|Alternatively",
    "a restatement, but this sentence says something else than what comes before": (
        "In other words|That is(?=,)"
    ),
}
_OPENING = regex("|".join(rf"({words})\b" for words in _SIGNALS.values()))
_WITH_CODE = 4
"""The odds of a sound link are raised by this, since the model cannot know what a name means."""
FAULTS = ("connective", "unsupported")
"""The model names the second when a sentence draws a conclusion from nothing."""


def opens_with_connective(text: str) -> bool:
    return bool(_OPENING.match(text))


def _wrong_signals(page: Page, signals: Signals, threshold: float) -> Iterator[Candidate]:
    for at, doubt in (found for fault in FAULTS for found in signals.blamed_for(fault, threshold)):
        s = page.sentences[at]
        if s.before and (found := _OPENING.match(s.text)) and found.lastindex:
            score = with_odds_times(_WITH_CODE if "`" in s.before.text + s.text else 1, doubt)
            words, signal = s.words_between(*found.span()), [*_SIGNALS][found.lastindex - 1]
            yield replace(
                page.candidate(at, f"{quoted(found[0])} signals {signal}.", score),
                focus=Span(words[0].start, words[-1].end),
                related=Span(s.before.sentence.start, s.before.sentence.end),
            )


_AFTER_CODE = Exemption(
    "it may speak of the code or list before it",
    lambda s: (
        s.opens_block
        and s.before
        and (s.before.block.followed_by or s.before.block.item != s.block.item)
    ),
)

RULE = Rule(
    name="connective",
    message="This sentence opens with a word that signals the wrong relation.",
    advice="Use the word for the relation that you mean, or add the step that is missing.",
    what='A "However", "Therefore" or "For example" that signals the wrong relation.',
    by_model='A "However", "Therefore" or "For example" that signals the wrong relation',
    why="Readers trust the signal, and look for a contrast or a reason that is not there.",
    example="The first build downloads every package, and can take ten minutes. For example, "
    "later builds reuse the downloads and finish in seconds.",
    fixed="The first build downloads every package, and can take ten minutes. However, later "
    "builds reuse the downloads and finish in seconds.",
    judges_context=True,
    related="The sentence before it",
    checks=(
        Check(
            _wrong_signals,
            threshold=Threshold("connective", share=0.06),
            exemptions=(LISTING, _AFTER_CODE),
        ),
    ),
)
