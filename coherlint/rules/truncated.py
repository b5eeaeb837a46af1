"""The `truncated` rule."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from coherlint.analysis.signals import Signals
from coherlint.document import Edit, Span
from coherlint.models.adapters.base import sigmoid
from coherlint.models.encoder_text import FEWEST_WORDS
from coherlint.regex import regex
from coherlint.results import Fix
from coherlint.rules.candidate import Candidate
from coherlint.rules.exemptions import (
    CONTINUATION,
    LABELLED,
    LEAD_IN,
    LISTING,
    POINTER,
    has_stop,
    word_count,
)
from coherlint.rules.page import Page, PageSentence
from coherlint.rules.rule import SLIPS, Check, Exemption, Rule, Scope, Threshold
from coherlint.rules.word_edits import quoted

_NEEDS_A_NOUN = regex(r"(?:[A-Za-z]{2} a| (?:an|the|our|your|its|their|every))$")
_LONE_CLAUSE = regex(r"(?:If|When|Unless|Although|Because|Once|While) [^,;:]{8,200},")
_FEWEST_WORDS, _FEWEST_OTHERS, _OTHERS_FOR_EACH = 5, 2, 10
_SURE_CUT = 4.0
"""Below these log odds, the model often takes a whole sentence without its stop for a cut one."""
_ENTRY = regex(rf"{LABELLED.pattern}|(?:\S+ ){{1,4}}[-–—=] ")
_ARTICLE = regex(r" (?:an?|the)$")
_OPEN_END = regex(
    r" (?:an?|the|y?our|its|their|and|or|but|if|because|which|than|as|of|for|with|from|by"
    r"|(?<! not )(?<! have )(?<! need )(?<! want )(?<! like )(?<! wish )(?<! able )to)\.+$"
)


def _ends_on_an_article(page: Page) -> Iterator[Candidate]:
    """No list or later paragraph may go on with it."""
    for s in page.sentences:
        if _NEEDS_A_NOUN.search(s.text[-10:]) and s.text.count(" ") >= 4:
            resumed = s.after and (s.after.block.styled or not s.after.text[0].isupper())
            if not resumed and s.block.followed_by != "list":
                yield _breaks_off(page, s)


def _lacks_its_main_clause(page: Page) -> Iterator[Candidate]:
    """A paragraph ends on a condition and its comma, and so does its section."""
    for s in page.sentences:
        is_last = s.closes_block and s.block.kind == "paragraph" and not s.block.followed_by
        if is_last and not s.after and _LONE_CLAUSE.fullmatch(s.prose):
            yield _breaks_off(page, s)


def _missing_stops(page: Page) -> Iterator[Candidate]:
    """Only where the page's other paragraphs of the same sort all have theirs."""
    stopped: Counter[str] = Counter()
    bare: dict[str, list[PageSentence]] = defaultdict(list)
    for section, endings in page.by_section(_endings):
        for at, kind, is_stopped in endings:
            if is_stopped:
                stopped[kind] += 1
            else:
                bare[kind].append(page.sentences[section.first + at])
    for kind, some in bare.items():
        if stopped[kind] < max(_FEWEST_OTHERS, _OTHERS_FOR_EACH * (len(some) - 1)):
            continue
        for s in some:
            last = s.sentence.words[-1]
            is_entry = s.opens_block and (s.block.kind != "paragraph" or _ENTRY.match(s.text))
            if is_entry or not s.text[0].isupper() or _NEEDS_A_NOUN.search(s.text[-10:]):
                continue
            if _OPEN_END.search(f"{s.text[-30:]}.") and not last.style:
                yield _breaks_off(page, s)
            elif last.text.isalpha() and last.text.islower() and not last.style:
                yield _lacks_its_stop(page, s)


def _endings(section: Page) -> list[tuple[int, str, bool]]:
    """The last sentence of each paragraph that needs a stop, its sort, and whether it has one."""
    return [
        (s.index, s.block.kind, has_stop(s.text))
        for s in section.sentences
        if s.closes_block
        and not (s.listing or s.block.styled or _may_lead_in(s))
        and s.text.count(" ") >= _FEWEST_WORDS
    ]


def _doubted_endings(page: Page, signals: Signals, threshold: float) -> Iterator[Candidate]:
    for at, score in signals.blamed_for("truncated", threshold):
        s = page.sentences[at]
        is_whole = signals.slips is not None and not (has_stop(s.text) or _may_be_cut(signals, s))
        yield replace(_breaks_off(page, s), score=score).exempt(
            "it only lacks its full stop", is_whole
        )


def _tagged_cuts(page: Page, signals: Signals, threshold: float) -> Iterator[Candidate]:
    for at, slip in (signals.slips or {}).items():
        if slip.action == "cut" and (score := sigmoid(-slip.log_odds - slip.cut_lead)) < threshold:
            yield replace(_breaks_off(page, page.sentences[at]), score=score)


def _as_the_model_reads_it(page: Page, candidate: Candidate, signals: Signals) -> Candidate:
    """The model can tell a sentence that was cut from one that only lacks its stop."""
    s = page.sentences[candidate.sentences[0]]
    if not _is_cut(signals, s):
        return candidate
    message = _breaks_off(page, s, _is_cut(signals, s, _SURE_CUT)).message
    return replace(candidate, message=message, fix=None, advice="")


def _may_be_cut(signals: Signals, s: PageSentence) -> bool:
    """The model knows nothing of an ending that is too short for it, or that has a comma."""
    is_scrap = len(s.sentence.words) < FEWEST_WORDS and not has_stop(s.text)
    is_open = s.closes_block and not s.opens_block and (is_scrap or s.text.endswith((",", ";")))
    return (is_open and s.block.kind == "paragraph") or _is_cut(signals, s, -1.0)


def _is_cut(signals: Signals, s: PageSentence, log_odds: float = 0.5) -> bool:
    slip = (signals.slips or {}).get(s.index)
    return slip is not None and slip.action == "cut" and slip.log_odds > log_odds


def _may_lead_in(s: PageSentence) -> bool:
    resumed = s.after and (s.after.text[0].islower() or s.after.block.kind == "quote")
    return s.text.endswith(":") or (not has_stop(s.text) and bool(s.block.followed_by or resumed))


def _breaks_off(page: Page, s: PageSentence, is_sure: bool = False) -> Candidate:
    last = next(
        (word for word in reversed(s.sentence.words) if word.kind != "punctuation"),
        s.sentence.words[-1],
    )
    is_sure = is_sure or has_stop(s.text) or bool(_OPEN_END.search(f"{s.text[-30:]}."))
    doubt = "" if is_sure else ", or lacks its full stop"
    message = f"This sentence breaks off after {quoted(last.text)}{doubt}."
    return replace(page.candidate(s.index, message), focus=Span(last.start, last.end))


def _lacks_its_stop(page: Page, s: PageSentence) -> Candidate:
    last = s.sentence.words[-1]
    return replace(
        _breaks_off(page, s),
        message=f"This sentence has no full stop after {quoted(last.text)}, unlike the page's "
        "others.",
        advice="Add the full stop, if the sentence is complete.",
        fix=Fix("Add the full stop", (Edit(last.outer.end, last.outer.end, "."),)),
    )


def _needs_no_stop(s: PageSentence) -> bool:
    """Entries and pointers often go without a stop, but none ends on an article."""
    is_entry = s.opens_block and (
        s.block.kind == "item" or s.block.styled or LABELLED.match(s.text)
    )
    return bool(is_entry or POINTER.match(s.text)) and not (
        has_stop(s.text) or _ARTICLE.search(s.text)
    )


def _introduces_a_quote(s: PageSentence) -> bool:
    is_next = s.closes_block and s.after and s.after.block.kind == "quote" != s.block.kind
    return bool(is_next) and not has_stop(s.text)


def _is_resumed(s: PageSentence) -> bool:
    """By a paragraph in lower case, or by a formula or a piece of code that stands alone."""
    text = s.after.text if s.closes_block and s.after else ""
    return text[:1].islower() or (text.startswith("`") and not has_stop(text))


_EXEMPTIONS = (
    LISTING,
    LEAD_IN,
    CONTINUATION,
    Exemption("it is too short to judge", lambda s: word_count(s.text) < 3),
    # The model doubts sound endings such as "is built in." and "see how."
    Exemption(
        "it has its full stop", lambda s: has_stop(s.text) and not _OPEN_END.search(s.text[-30:])
    ),
    Exemption("the next paragraph goes on with it", _is_resumed),
    Exemption("it introduces a quote", _introduces_a_quote),
    Exemption("entries and pointers need no full stop", _needs_no_stop),
)

RULE = Rule(
    name="truncated",
    position=4,
    message="This sentence breaks off.",
    advice="Finish the sentence and give it its full stop, or delete what is left of it.",
    what="A sentence that breaks off.",
    exactly='A last word like "the", and a missing full stop where the page\'s other '
    "paragraphs have theirs",
    by_model="Other sentences that break off",
    why="The missing part is usually the point: the condition, the name or the next step.",
    example="Backups run every night. To restore one, stop the service and copy the",
    fixed="Backups run every night. To restore one, stop the service and copy the archive "
    "into the data folder.",
    waits_for_typing=True,
    detail=_as_the_model_reads_it,
    checks=(
        Check(_ends_on_an_article, Scope.SECTION),
        Check(_lacks_its_main_clause, Scope.SECTION),
        Check(_missing_stops),
        Check(
            _doubted_endings, threshold=Threshold("truncated", share=0.08), exemptions=_EXEMPTIONS
        ),
        Check(_tagged_cuts, threshold=SLIPS, exemptions=_EXEMPTIONS),
    ),
)
