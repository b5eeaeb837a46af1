"""Turn the model's slips into candidates, for the rules that report them."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from coherlint.analysis.signals import Signals
from coherlint.analysis.slips import Slip
from coherlint.document import Edit, Span, Word
from coherlint.english.function_words import ARTICLES
from coherlint.models.adapters.base import sigmoid
from coherlint.results import Fix
from coherlint.rules.candidate import Candidate
from coherlint.rules.exemptions import CONTINUATION, LISTING, MARKED_SIC, has_stop
from coherlint.rules.page import Page, PageSentence
from coherlint.rules.rule import SLIPS, Check, Exemption
from coherlint.rules.word_edits import deleted, quoted, replaced
from coherlint.rules.words.slip_exemptions import PageNames, why_sound
from coherlint.rules.words.sounds import article_for

_CERTAIN = 0.45
"""A less likely repair is not named."""
_FEWEST_PLAIN_WORDS = 4


def _is_mostly_names(s: PageSentence) -> bool:
    words = [word for word in s.sentence.words if word.kind != "punctuation"]
    plain = sum(
        word.kind == "word" and word.text.islower() and word.style != "link" for word in words
    )
    return plain < _FEWEST_PLAIN_WORDS or 5 * plain < 2 * len(words)


_EXEMPTIONS = (
    LISTING,
    CONTINUATION,
    MARKED_SIC,
    Exemption(
        "it is not a whole sentence", lambda s: not (has_stop(s.text) or s.text.endswith(":"))
    ),
    Exemption("it is mostly names, links and code", _is_mostly_names),
)


def is_grammar(slip: Slip) -> bool:
    """A missing article, or one real word for another."""
    return slip.action in ("replace", "ending") or (
        slip.action == "insert" and slip.new_word in ARTICLES
    )


def slip_check(is_wanted: Callable[[Slip], bool], advice: str = "") -> Check:
    def find(page: Page, signals: Signals, threshold: float) -> Iterator[Candidate]:
        names = PageNames(page)
        for at, slip in (signals.slips or {}).items():
            if (score := sigmoid(-slip.log_odds)) < threshold and is_wanted(slip):
                s = page.sentences[at]
                words = slip.words_in(s.sentence)
                message, fix = _explained(slip, s, page.document.source.text, names)
                candidate = page.at_wrong_words(Span(words[0].start, words[-1].end), message)
                yield replace(
                    candidate, score=score, fix=fix, exemption=why_sound(slip, s, page, names)
                )

    return Check(find, threshold=SLIPS, exemptions=_EXEMPTIONS, advice=advice)


def _explained(
    slip: Slip, s: PageSentence, source: str, names: PageNames
) -> tuple[str, Fix | None]:
    words = slip.words_in(s.sentence)
    first, last, is_certain = words[0], words[-1], slip.proposal.doubt.share >= _CERTAIN
    shown = quoted(" ".join(word.text for word in words))
    subject = shown[0].upper() + shown[1:]
    if slip.action == "insert":
        rest = (word for word in s.sentence.words if word.start >= first.start)
        is_end = first.text in ".!?:" and all(word.kind == "punctuation" for word in rest)
        place = "at the end" if is_end else f"before {shown}"
        if not (slip.new_word and is_certain):
            return f"A word seems to be missing {place}.", None
        new = slip.new_word
        new = (new in ("a", "an") and first.text.islower() and article_for(first.text)) or new
        edits = _insertion(first, new, first is s.sentence.words[0], names.has(first, s))
        return f'"{new}" seems to be missing {place}.', Fix(f'Insert "{new}"', edits)
    if slip.action == "delete" and is_certain:
        edit = deleted(words, source) if first is not s.sentence.words[0] else None
        return f"{subject} seems to be left over here.", edit and Fix(f"Delete {shown}", (edit,))
    if slip.action == "swap" and is_certain and first is not last:
        edits = (Edit(first.start, first.end, last.text), Edit(last.start, last.end, first.text))
        is_plain = all(word.kind == "word" and word.text.islower() for word in words)
        return f"The words {shown} seem to be swapped.", Fix(
            "Swap the words", edits
        ) if is_plain else None
    if is_certain and (new := slip.new_word):
        edit = replaced(first, new)
        return f"{subject} seems to stand for {quoted(edit.text)}.", Fix(
            f"Write {quoted(edit.text)}", (edit,)
        )
    if slip.action == "splice":
        return f"Two wordings seem to meet at {shown}.", None
    return f"The sentence seems to go wrong at {shown}.", None


def _insertion(word: Word, new: str, opens_sentence: bool, is_name: bool) -> tuple[Edit, ...]:
    if word.kind == "punctuation" and word.text in ".,:;!?)":
        return (Edit(word.start, word.start, f" {new}"),)
    start = word.outer.start
    if not opens_sentence:
        return (Edit(start, start, f"{new} "),)
    # The old first word may be a name, so it loses its capital only if nothing marks it as one.
    if not is_name and word.text.istitle() and word.outer == (word.start, word.end):
        return (Edit(start, word.end, f"{new.capitalize()} {word.text.lower()}"),)
    return (Edit(start, start, f"{new.capitalize()} "),)
