"""Where the model's doubt about a word does not count, because the English may well be sound."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from coherlint.analysis.slips import Slip
from coherlint.document import Word
from coherlint.english.doubled_words import CAN_FOLLOW_THEMSELVES
from coherlint.english.function_words import COLLECTIVE_NOUNS, FUNCTION_WORDS, PLURAL_VERBS
from coherlint.regex import regex
from coherlint.rules.page import Page, PageSentence
from coherlint.rules.words.safe_edits import LONE_LETTER
from coherlint.rules.words.sounds import article_for

_HABIT = 3
"""Words that stand together this often on a page are its terms, or its style."""
_ADVERB = regex(r"also|now|then|still|only|always|never|often|just|already|itself|\w{3,}ly")
_OPTION = regex(r"`?(?:--?|/|\+)\w")


class PageNames:
    """The words that a page treats as names."""

    def __init__(self, page: Page) -> None:
        self._page = page

    def has(self, word: Word, s: PageSentence) -> bool:
        if word.text.islower() or word.text.lower() in FUNCTION_WORDS or word.kind != "word":
            return False
        if word is not s.sentence.words[0] or not word.text[1:].islower():
            return word.text[0].isalpha()
        return word.text in self._capitalised or self._is_subject_of_page(word.text)

    @cached_property
    def _capitalised(self) -> set[str]:
        return {word for _, some in self._page.by_section(_capitalised_words) for word in some}

    def _is_subject_of_page(self, word: str) -> bool:
        """A product's name may open every sentence that has it, and is never in lower case."""
        found = self._page.by_section(_spellings, word.removesuffix("s").lower())
        uses = [use for _, some in found for use in some]
        return len(uses) > 1 and set(uses) == {word}


def _capitalised_words(section: Page) -> set[str]:
    """In mid-sentence. The text of a link may be a title, with capitals throughout."""
    return {
        word.text
        for s in section.sentences
        if not s.text[1:].islower()
        for before, word in pairwise(s.sentence.words)
        if word.text[0].isupper() and before.kind == "word" and word.style != "link"
    }


def _spellings(section: Page, stem: str) -> list[str]:
    texts = [*(h.text for h in section.document.headings), *(s.text for s in section.sentences)]
    return re.findall(rf"(?i)(?<![\w`/.-]){re.escape(stem)}s?\b(?![`/-])", "\n".join(texts))


class _Place(NamedTuple):
    slip: Slip
    s: PageSentence
    page: Page
    names: PageNames
    at: int
    """The index of the doubted word in its sentence."""

    @property
    def words(self) -> Sequence[Word]:
        return self.s.sentence.words

    @property
    def word(self) -> Word:
        return self.words[self.at]

    @property
    def before(self) -> Word:
        """At either end of the sentence, the word itself stands for its neighbour."""
        return self.words[max(0, self.at - 1)]

    @property
    def after(self) -> Word:
        return self.words[min(self.at + 1, len(self.words) - 1)]

    @property
    def subject(self) -> Word | None:
        """The word before a verb, past any adverbs."""
        earlier = reversed(self.words[: self.at])
        return next((word for word in earlier if not _ADVERB.fullmatch(word.text)), None)

    def changes_number(self, to_plural_verb: bool) -> bool:
        old, new = self.word.text.replace("’", "'"), self.slip.new_word.replace("’", "'")
        singular, plural = (old, new) if to_plural_verb else (new, old)
        endings = (f"{plural}s", f"{plural}es", f"{plural[:-1]}ies")
        is_verb_pair = PLURAL_VERBS.get(singular) == plural or singular in endings
        return self.slip.action != "insert" and is_verb_pair


def why_sound(slip: Slip, s: PageSentence, page: Page, names: PageNames) -> str:
    """Empty if the doubt counts."""
    place = _Place(slip, s, page, names, slip.at)
    return next((reason for reason, applies in _REASONS.items() if applies(place)), "")


def _swaps_articles(p: _Place) -> bool:
    return {p.word.text.lower(), p.slip.new_word} == {"a", "an"} and p.slip.action != "insert"


def _is_said_in_several_ways(p: _Place) -> bool:
    text = p.after.text.partition("-")[0]
    return _swaps_articles(p) and not (text.islower() and text.isalpha() and len(text) > 2)


def _is_beside_a_variable(p: _Place) -> bool:
    is_beside = "a" in (p.before.text, p.word.text)
    return is_beside and bool(LONE_LETTER.search(p.s.text))


def _is_a_name(p: _Place) -> bool:
    is_marked = p.word.kind != "word" or (p.at > 0 and not p.word.text.islower())
    return p.slip.action != "insert" and (is_marked or p.names.has(p.word, p.s))


def _puts_article_before_a_name(p: _Place) -> bool:
    """Only before a subject that is a name alone: "the Docker daemon" does need its article."""
    is_article = p.slip.action == "insert" and p.slip.new_word in ("a", "an", "the")
    is_alone = p.after.text in FUNCTION_WORDS or p.after.text.endswith("s")
    return is_article and p.at == 0 and is_alone and p.names.has(p.word, p.s)


def _follows_code_in_s(p: _Place) -> bool:
    is_number = p.slip.action == "ending" or p.word.text in ("are", "have")
    is_number = is_number or p.changes_number(to_plural_verb=True)
    return is_number and bool(p.subject and p.subject.text.endswith("s`"))


def _follows_a_name_in_s(p: _Place) -> bool:
    subject = p.subject
    is_name = subject is not None and subject.text[-1] in "sS" and p.names.has(subject, p.s)
    return is_name and p.changes_number(to_plural_verb=True)


def _follows_a_noun_of_either_number(p: _Place) -> bool:
    is_either = p.subject is not None and p.subject.text.lower() in COLLECTIVE_NOUNS
    return is_either and (p.changes_number(True) or p.changes_number(False))


def _describes_an_entry(p: _Place) -> bool:
    """As in "`--keep` keep all copies", where the code is a label and no subject."""
    label = [word for word in p.words[: p.at] if word.kind != "punctuation"]
    if not (label and p.s.opens_block and all(word.kind == "code" for word in label)):
        return False
    is_listed = p.s.block.opens_item or p.s.block.kind != "paragraph"
    return is_listed or p.before.kind == "punctuation" or bool(_OPTION.match(label[0].text))


def _may_stand_twice(p: _Place) -> bool:
    """The exact check knows where such a pair is wrong."""
    is_doubled = any(w is not p.word and w.text == p.word.text for w in (p.before, p.after))
    return is_doubled and (
        p.word.text in CAN_FOLLOW_THEMSELVES or p.word.text not in FUNCTION_WORDS
    )


def _is_habit(p: _Place) -> bool:
    pairs = [(p.before, p.word), *[(p.word, p.after)] * (p.slip.action != "insert")]
    return all(_uses(p.page, *pair) >= _HABIT for pair in pairs)


def _uses(page: Page, first: Word, second: Word) -> int:
    """How often the page has them together. A word beside itself is one that opens a sentence."""
    text = page.document.derived.get(_lower_case, _lower_case, page)
    one, other = first.text.lower(), second.text.lower()
    if first is not second and text.count(f"{one} {other}") + text.count(one + other) < _HABIT:
        return 0  # which is far quicker to find out
    one, other = re.escape(one), re.escape(other)
    # The word comes before the test of what precedes it, since that is far quicker to search for.
    start = (
        "\n" if first is second else rf"{one}(?<!\w{one}) ?" if first.kind == "word" else f"{one} ?"
    )
    pattern = start + other + r"(?!\w)" * (second.kind == "word")
    return len(re.findall(pattern, text))


def _lower_case(page: Page) -> str:
    """Each sentence after a line break."""
    return "".join([f"\n{s.text}" for s in page.sentences]).lower()


_REASONS: dict[str, Callable[[_Place], bool]] = {
    "acronyms, numbers and code are said in more ways than one": _is_said_in_several_ways,
    "the next word may open with the sound of a vowel or of a consonant": lambda p: (
        _swaps_articles(p) and article_for(p.after.text) != p.slip.new_word
    ),
    '"a" may be a variable': _is_beside_a_variable,
    "it is sound both with the article and without it": lambda p: (
        (p.slip.action, p.slip.new_word) == ("insert", "a")
        and p.word.text.lower() in ("few", "little")
    ),
    "it is part of a title": lambda p: p.word.style == p.before.style == "link",
    "it is a name": _is_a_name,
    "a name needs no article": _puts_article_before_a_name,
    "a name in code may be plural": _follows_code_in_s,
    'a name that ends in "s" may be singular': _follows_a_name_in_s,
    "its subject takes a verb of either number": _follows_a_noun_of_either_number,
    "it describes an entry, and is not a whole sentence": _describes_an_entry,
    "the word can stand twice in a row": _may_stand_twice,
    "the model's repair does not fit the word": lambda p: (
        p.slip.action == "ending" and not p.slip.new_word
    ),
    "the page words it this way throughout": _is_habit,
}
