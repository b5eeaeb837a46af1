"""Turn the tagger's slips into candidates, for the rules that report them."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from coherlint.document import Edit, Span, Word
from coherlint.models.adapters.base import sigmoid
from coherlint.rules.exemptions import CONTINUATION, LISTING, has_stop
from coherlint.rules.page import Candidate, Page, PageSentence, Repair
from coherlint.rules.rule import Check, Exemption, Needs
from coherlint.rules.word_edits import deleted, quoted, replaced
from coherlint.scoring.slips import Slip

_ARTICLES = ("a", "an", "the")
_CERTAIN = 0.45
"""A less likely repair is not named."""
_FEWEST_PLAIN_WORDS = 4
_HABIT = 3
"""Words that stand together this often on a page are its terms, or its style."""


def _is_mostly_names(s: PageSentence) -> bool:
    words = [word for word in s.sentence.words if word.kind != "punctuation"]
    plain = sum(
        word.kind == "word" and word.text.islower() and word.style != "link" for word in words
    )
    return plain < _FEWEST_PLAIN_WORDS or 5 * plain < 2 * len(words)


_EXEMPTIONS = (
    LISTING,
    CONTINUATION,
    Exemption(
        "it is not a whole sentence", lambda s: not (has_stop(s.text) or s.text.endswith(":"))
    ),
    Exemption("it is mostly names, links and code", _is_mostly_names),
)


def is_grammar(slip: Slip) -> bool:
    """A missing article, or one real word for another."""
    return slip.action in ("replace", "ending") or (
        slip.action == "insert" and slip.new_word in _ARTICLES
    )


def slip_check(is_wanted: Callable[[Slip], bool]) -> Check:
    return Check(partial(_candidates, is_wanted), Needs.TAGS, _EXEMPTIONS)


def _candidates(is_wanted: Callable[[Slip], bool], page: Page) -> Iterator[Candidate]:
    slips = {at: slip for at, slip in (page.slips or {}).items() if is_wanted(slip)}
    for at, slip in slips.items():
        s, first = page.sentences[at], slip.words[0]
        message, repair = _explained(slip, s, page.document.source.text)
        candidate = page.at_wrong_words(Span(first.start, slip.words[-1].end), message)
        candidate.score, candidate.repair = sigmoid(-slip.log_odds), repair
        candidate.exemption = _why_sound(slip, s, page)
        yield candidate


def _why_sound(slip: Slip, s: PageSentence, page: Page) -> str:
    word, words = slip.words[0], s.sentence.words
    at = words.index(word)
    before, after = words[max(0, at - 1)], words[min(at + 1, len(words) - 1)]
    if (
        word.text.lower() in ("a", "an")
        and slip.new_word in ("a", "an")
        and not (after.text.islower() and after.text.isalpha() and len(after.text) > 3)
    ):
        return "acronyms, numbers and code are said in more ways than one"
    if (word.text.lower(), slip.new_word) == ("a", "an") and after.text.startswith(
        ("uni", "us", "ut", "eu", "one")
    ):
        return "the next word may open with the sound of a consonant"
    if (slip.action, slip.new_word) == ("insert", "a") and word.text.lower() in ("few", "little"):
        return "it is sound both with the article and without it"
    if word.style == "link" and before.style == "link":
        return "it is part of a title"
    if slip.action != "insert" and (word.kind != "word" or (at and not word.text.islower())):
        return "it is a name"
    is_number = slip.action == "ending" or word.text in ("are", "have")
    if is_number and at and before.kind == "code" and before.text.endswith("s`"):
        return "a name in code may be plural"
    if slip.action == "ending" and not slip.new_word:
        return "the tagger's repair does not fit the word"
    pairs = [(before, word), *[(word, after)] * (slip.action != "insert")]
    is_habit = all(_uses(page, *pair) >= _HABIT for pair in pairs)
    return "the page words it this way throughout" if is_habit else ""


def _uses(page: Page, first: Word, second: Word) -> int:
    """How often the page has them together. A word beside itself is one that opens a sentence."""
    one, other = (re.escape(word.text.lower()) for word in (first, second))
    # The word comes before the test of what precedes it, since that is far quicker to search for.
    start = (
        "\n" if first is second else rf"{one}(?<!\w{one}) ?" if first.kind == "word" else f"{one} ?"
    )
    return len(re.findall(start + other + r"(?!\w)" * (second.kind == "word"), page.lower_case))


def _explained(slip: Slip, s: PageSentence, source: str) -> tuple[str, Repair | None]:
    first, last, is_certain = slip.words[0], slip.words[-1], slip.proposal.doubt.share >= _CERTAIN
    shown = quoted(" ".join(word.text for word in slip.words))
    if slip.action == "insert":
        place = "at the end" if first.text in ".!?:" else f"before {shown}"
        if not (slip.new_word and is_certain):
            return f"A word seems to be missing {place}.", None
        edits = _insertion(first, slip.new_word, first is s.sentence.words[0])
        return f'"{slip.new_word}" seems to be missing {place}.', Repair(
            f'Insert "{slip.new_word}"', edits
        )
    if slip.action == "delete" and is_certain:
        edit = deleted(slip.words, source) if first is not s.sentence.words[0] else None
        return f"{shown} seems to be left over here.", edit and Repair(f"Delete {shown}", (edit,))
    if slip.action == "swap" and is_certain and first is not last:
        edits = (Edit(first.start, first.end, last.text), Edit(last.start, last.end, first.text))
        is_plain = all(word.kind == "word" and word.text.islower() for word in slip.words)
        return f"The words {shown} seem to be swapped.", Repair(
            "Swap the words", edits
        ) if is_plain else None
    if is_certain and (new := slip.new_word):
        edit = replaced(first, new)
        return f"{shown} seems to stand for {quoted(edit.text)}.", Repair(
            f"Write {quoted(edit.text)}", (edit,)
        )
    if slip.action == "splice":
        return f"Two wordings seem to meet at {shown}.", None
    return f"The sentence seems to go wrong at {shown}.", None


def _insertion(word: Word, new: str, opens_sentence: bool) -> tuple[Edit, ...]:
    if word.kind == "punctuation" and word.text in ".,:;!?)":
        return (Edit(word.start, word.start, f" {new}"),)
    start = word.outer.start
    if not opens_sentence:
        return (Edit(start, start, f"{new} "),)
    # The old first word may be a name, so it loses its capital only if nothing marks it as one.
    if word.text.istitle() and word.outer == (word.start, word.end):
        return (Edit(start, word.end, f"{new.capitalize()} {word.text.lower()}"),)
    return (Edit(start, start, f"{new.capitalize()} "),)
