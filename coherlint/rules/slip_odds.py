"""Correct the tagger's odds for how often each kind of doubt is right on published docs.

It learns from planted slips, among which another tense or number is often as sound as the original.
The corrections come from model-labelled findings on the projects held out of training.
"""

from coherlint.rules.page import PageSentence
from coherlint.scoring.slips import Slip

_CONFUSED = [
    frozenset(group.split("/"))
    for group in """a/an its/it's you/your/you're/yours their/there/they're then/than to/too
    were/where lets/let's choose/chose lose/loose whose/who's do/does don't/doesn't has/have
    is/it if/is of/or/if be/been run/ran though/through""".split()
]
_NEEDS_A_BARE_VERB = frozenset(
    "to will would can could should must may might do does did don't doesn't cannot".split()
)
_NEEDS_A_SINGULAR = frozenset("a an this another each every".split())
_NEEDS_A_PARTICIPLE = frozenset("be been is are was were being has have".split())


def adjusted_log_odds(slip: Slip, s: PageSentence) -> float:
    is_terse = s.opens_block and s.block.opens_item
    return slip.log_odds + _correction(slip, s) - 0.8 * is_terse


def _correction(slip: Slip, s: PageSentence) -> float:
    words, word = s.sentence.words, slip.words[0].text.lower().replace("’", "'")
    at = words.index(slip.words[0])
    before = words[at - 1].text.lower() if at else ""
    if slip.action == "insert":
        return 0.6 if slip.detail else -0.8
    if slip.action == "replace":
        return 0.9 if any({word, slip.detail} <= group for group in _CONFUSED) else -1.0
    if slip.action == "delete":
        return -1.5 if words[-2:][0] is slip.words[-1] else -0.6
    if slip.action != "ending":
        return 0.0
    old, _, new = slip.detail.partition(">")
    if new in ("s", "es", "ies") and old in ("", "y"):
        return -3.0 if word.endswith(("a", "ae", "i")) else 0.3  # a Latin plural
    if new in ("", "e", "y") and old:
        is_number = before in _NEEDS_A_SINGULAR and old.endswith("s")
        return 0.6 if is_number or (before in _NEEDS_A_BARE_VERB and old != "ing") else -1.6
    return 0.3 if before in _NEEDS_A_PARTICIPLE and new.endswith(("d", "n", "t")) else -1.2
