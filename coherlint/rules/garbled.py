"""The `garbled` rule."""

import re
from collections.abc import Iterator

from coherlint.document import Word
from coherlint.document.terms import SMALL
from coherlint.rules.doubles import why_twice
from coherlint.rules.exemptions import LISTING, MARKED_SIC, NOT_A_WHOLE_SENTENCE, word_count
from coherlint.rules.letters import is_an_article
from coherlint.rules.page import Candidate, Hit, Page, Repair
from coherlint.rules.rule import Check, Exemption, Needs, Rule
from coherlint.rules.safe_edits import is_doubled_the
from coherlint.rules.tagged import is_grammar, slip_check
from coherlint.rules.word_edits import deleted, quoted

_START, _END = r"(?<![^\s(])", r"(?![\w'’/(-]|[.:]\w)"
_DOUBLED_WORD = re.compile(rf"{_START}([A-Za-z][a-z'’]*+) (?=[a-z])((?i:\1)){_END}")
_DOUBLED_PHRASE = re.compile(rf"{_START}([A-Za-z][a-z]*+(?: [a-z]++){{1,5}}?)(\.?) ((?i:\1)){_END}")
_LINKS = frozenset("of to by on upon after and or".split())
_IMPOSSIBLE = re.compile(
    rf"{_START}(?:(?:[Tt]he|[Aa]n|[Yy]our|[Oo]ur|[Tt]heir) (?:the|an|a(?! (?:tag"
    rf"|element|record|attribute|and|or|in|is|to|of|variable|key|flag|option)\b)|y?our|their)"
    r"|(?:[Tt]he|(?<=[a-z]{2} )an?) (?:its|of(?! (?:keyword|operator|method|function))"
    r"|are|was|were)|(?<=[a-z]{2} )a (?:the|an|y?our|their)"
    r"|(?:will|should|must|would|could) (?:is|are|was|were|has|should|must|would"
    r"|could)(?<!will is)(?<!will was)(?<!will has)"
    r"|can (?:will|should|must|could|are))(?= [\w\ufffc])"
)
_JOINS_ON = re.compile(r"(?m)^(?:and|but|by|of|which|is|are)(?= [a-z]\S*(?: \S+){3})")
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
        candidate.exemption = why_twice(hit, *words)
        candidate.repair = _deletion(page, words[1:], words[:1], is_doubled_the(hit))
        yield candidate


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
        is_chain = _LINKS.intersection(words) and not (SMALL.issuperset(words) or hit.match[2])
        if (
            is_chain
            or words[0] in ("the", "an", "a", "this", "your")
            or hit.sentence.text.count(" ") < 4
        ):
            candidate.exemption = "a chain or a new clause may repeat a phrase"
        if (
            hit.words(1)[0].style != hit.words(3)[-1].style
            and hit.words(1)[-1].style != hit.words(3)[0].style
        ):
            candidate.exemption = "one of them is a name or a title"
        if not hit.match[2]:
            candidate.repair = _deletion(page, hit.words(3), hit.words(1), False)
        yield candidate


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


def _at(page: Page, hit: Hit, message: str) -> Candidate:
    return page.at_wrong_words(hit.span(), message)


def _deletion(page: Page, second: list[Word], first: list[Word], is_safe: bool) -> Repair | None:
    """Delete the second copy, or the first if only that one is free of markup."""
    source, text = page.document.source.text, " ".join(word.text for word in second)
    edit = deleted(second, source) or (deleted(first, source) if first[0].text.islower() else None)
    return edit and Repair(f"Delete one {quoted(text)}", (edit,), is_safe)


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
    example="The server reads its settings at startup. If you change the port number you must "
    "is written to the log file on each request. A restart takes about a second.",
    fixed="The server reads its settings at startup. If you change the port number you must "
    "restart it. A restart takes about a second.",
    checks=(
        *(
            Check(find, exemptions=(MARKED_SIC,))
            for find in (_doubled_words, _doubled_phrases, _impossible_neighbours, _lost_starts)
        ),
        slip_check(lambda slip: not is_grammar(slip) and slip.action != "cut"),
        Check(
            lambda page: page.classified_as("garbled"),
            Needs.SCORES,
            (LISTING, MARKED_SIC, *NOT_A_WHOLE_SENTENCE, _SHORT_ITEM),
        ),
    ),
)
