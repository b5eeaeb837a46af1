"""The `garbled` rule."""

import re
from collections.abc import Iterator
from dataclasses import replace

from coherlint.analysis.signals import Signals
from coherlint.document import Word
from coherlint.english.doubled_words import CHAIN_LINKS
from coherlint.english.function_words import SMALL
from coherlint.regex import regex
from coherlint.results import Fix
from coherlint.rules.candidate import Candidate
from coherlint.rules.exemptions import LISTING, MARKED_SIC, NOT_A_WHOLE_SENTENCE, word_count
from coherlint.rules.page import Hit, Page
from coherlint.rules.rule import Check, Exemption, Rule, Scope, Threshold
from coherlint.rules.word_edits import deleted, quoted
from coherlint.rules.words.doubles import why_twice
from coherlint.rules.words.letters import is_an_article
from coherlint.rules.words.safe_edits import is_doubled_the
from coherlint.rules.words.tagged import is_grammar, slip_check

_START, _END = r"(?<![^\s(])", r"(?![\w'’/(-]|[.:]\w)"
_DOUBLED_WORD = regex(rf"{_START}([A-Za-z][a-z'’]*+) (?=[a-z])((?i:\1)){_END}")
_DOUBLED_PHRASE = regex(rf"{_START}([A-Za-z][a-z]*+(?: [a-z]++){{1,5}}?)(\.?) ((?i:\1)){_END}")
_IMPOSSIBLE = regex(
    rf"{_START}(?:(?:[Tt]he|[Aa]n|[Yy]our|[Oo]ur|[Tt]heir) (?:the|an|a(?! (?:tag"
    rf"|element|record|attribute|and|or|in|is|to|of|variable|key|flag|option)\b)|y?our|their)"
    r"|(?:[Tt]he|(?<=[a-z]{2} )an?) (?:its|of(?! (?:keyword|operator|method|function))"
    r"|are|was|were)|(?<=[a-z]{2} )a (?:the|an|y?our|their)"
    r"|(?:will|should|must|would|could) (?:is|are|was|were|has|should|must|would"
    r"|could)(?<!will is)(?<!will was)(?<!will has)"
    r"|can (?:will|should|must|could|are))(?= [\w\ufffc])"
)
_JOINS_ON = regex(r"(?m)^(?:and|but|by|of|which|is|are)(?= [a-z]\S*(?: \S+){3})")
_MEND = "Read the sentence aloud, and add, delete or move the word that it needs."
_SHORT_ITEM = Exemption(
    "it is a short list item",
    lambda s: s.opens_block and s.block.opens_item and word_count(s.text) < 10,
)


def _doubled_words(page: Page) -> Iterator[Candidate]:
    for hit in page.search_neighbours(_DOUBLED_WORD):
        word, words = hit.match[2], hit.words()
        if not word.islower() or len(words) != 2 or (hit.match[1] != word and hit.before):
            continue
        candidate = _at(page, hit, f"{quoted(word)} stands twice in a row.")
        fix = _deletion(page, words[1:], words[:1], is_doubled_the(hit))
        yield replace(candidate, exemption=why_twice(hit, *words), fix=fix)


def _doubled_phrases(page: Page) -> Iterator[Candidate]:
    """That is sound where one clause ends and the next begins with "the file", and in chains such
    as "a list of lists of lists" or "more and more and more".
    """
    for hit in page.search_neighbours(_DOUBLED_PHRASE):
        words = hit.match[3].split()
        if (
            len(set(words)) == 1
            or not hit.match[3].islower()
            or (hit.before and not hit.match[1].islower())
        ):
            continue
        candidate = _at(page, hit, f"{quoted(hit.match[3])} stands twice in a row.")
        is_chain = CHAIN_LINKS.intersection(words) and not (SMALL.issuperset(words) or hit.match[2])
        first, second = hit.words(1), hit.words(3)
        is_title = first[0].style != second[-1].style and first[-1].style != second[0].style
        opens_clause = words[0] in ("the", "an", "a", "this", "your")
        yield (
            replace(candidate, fix=None if hit.match[2] else _deletion(page, second, first, False))
            .exempt("one of them is a name or a title", is_title)
            .exempt(
                "a chain or a new clause may repeat a phrase",
                is_chain or opens_clause or hit.sentence.text.count(" ") < 4,
            )
        )


def _impossible_neighbours(page: Page) -> Iterator[Candidate]:
    for hit in page.search_neighbours(_IMPOSSIBLE):
        first, second = hit.match[0].lower().split()
        words = hit.words()
        is_noun = first in ("can", "will", "must") and re.search(
            r"(?i)\b(?:the|a|you|we|they|it|free|at) $", hit.before
        )
        if "a" in (first, second) and not is_an_article(page, hit, words[second == "a"]):
            continue
        if (
            first != second
            and words[-1].style in (words[0].style, "link")
            and not (is_noun and second in ("is", "are", "was"))
        ):
            yield _at(
                page,
                hit,
                f"{quoted(hit.match[0])} cannot stand together: a word is lost or left over.",
            )


def _lost_starts(page: Page) -> Iterator[Candidate]:
    """A paragraph opens on a joining word, right after one that has ended."""
    for hit in page.search(_JOINS_ON):
        s, before = hit.sentence, hit.sentence.before
        if not (s.opens_block and before and s.block.kind == before.block.kind == "paragraph"):
            continue
        if (
            not before.block.followed_by
            and before.text.endswith(".")
            and not before.text.endswith("..")
        ):
            yield _at(
                page, hit, f"This paragraph starts in mid-sentence, at {quoted(hit.match[0])}."
            )


def _doubted(page: Page, signals: Signals, threshold: float) -> Iterator[Candidate]:
    return (page.candidate(at, score=x) for at, x in signals.blamed_for("garbled", threshold))


def _at(page: Page, hit: Hit, message: str) -> Candidate:
    return page.at_wrong_words(hit.span(), message)


def _deletion(page: Page, second: list[Word], first: list[Word], is_safe: bool) -> Fix | None:
    """Delete the second copy, or the first if only that one is free of markup."""
    source, text = page.document.source.text, " ".join(word.text for word in second)
    edit = deleted(second, source) or (deleted(first, source) if first[0].text.islower() else None)
    return edit and Fix(f"Delete one {quoted(text)}", (edit,), is_safe)


RULE = Rule(
    name="garbled",
    position=3,
    message="This sentence has words lost or mixed up, or joins two wordings.",
    advice="Read it aloud and rewrite it; look for what is left of an earlier wording.",
    what="A sentence with words lost or mixed up, or two wordings spliced together.",
    exactly='A doubled word or phrase, neighbours such as "the a", a paragraph that starts '
    "in mid-sentence",
    by_model="A lost, extra or swapped word, and two wordings spliced",
    why="Every word is spelled right, so other checks pass it, but readers must guess.",
    example="The server reads its settings at startup. The port number must changed before you "
    "start it.",
    fixed="The server reads its settings at startup. The port number must be changed before you "
    "start it.",
    checks=(
        *(
            Check(find, Scope.SECTION, exemptions=(MARKED_SIC,), advice="Delete one of the two.")
            for find in (_doubled_words, _doubled_phrases)
        ),
        Check(_impossible_neighbours, exemptions=(MARKED_SIC,), advice=_MEND),
        Check(
            _lost_starts,
            Scope.SECTION,
            exemptions=(MARKED_SIC,),
            advice="Put back the start of the sentence, or join it to the paragraph before.",
        ),
        slip_check(lambda slip: not is_grammar(slip) and slip.action != "cut", _MEND),
        Check(
            _doubted,
            threshold=Threshold("garbled", share=0.15),
            exemptions=(LISTING, MARKED_SIC, *NOT_A_WHOLE_SENTENCE, _SHORT_ITEM),
        ),
    ),
)
