"""The `leftover` rule."""

import re
from collections.abc import Iterator

from coherlint.document import Span
from coherlint.rules.page import Candidate, Hit, Page
from coherlint.rules.rule import Check, Exemption, Rule
from coherlint.rules.word_edits import quoted

_CONFLICT = re.compile(r"(?m)^(?:<{7}(?: .*)?|>{7} \S.*)$")
_MARK = r"(?:TODO|FIXME|TBD|XXX|TKTK)"
_LABEL = re.compile(
    rf"(?m)^(?:{_MARK}(?: ?\([^()\n]{{1,30}}\))?(?=:| [-–—] |[.!]?$| (?:[A-Z][a-z]+|add"
    rf"|write|explain|document|describe|finish|update|fix|link|fill|remove|check) )"
    r"|(?:Todo|todo|ToDo|Fixme)(?=: \w)|(?:To be (?:written|documented|filled in)|TK)(?=\.?$))"
)
_BRACKETED = re.compile(
    rf"[\[(](?:{_MARK}(?::[^\])\n]{{0,80}}| [a-z][^\])\n]{{0,80}})?"
    r"|(?i:(?:insert|add|your|put) [^\])\n]{1,50} here|[\w ]{1,30} goes here"
    r"|citation needed|placeholder"
    r"|insert (?:an? )?(?:link|screenshot|image|diagram|example|date|name"
    r"|description)[\w ]{0,40}))[\])]"
)
_FILLER = re.compile(r"(?m)^Lorem ipsum dolor")
_CHATBOT = re.compile(
    r"(?m)^(?:(?:(?:Certainly|Sure|Of course|Absolutely|Okay)[,!] h|H)ere(?:['’]s"
    r"| is) (?:the|an?|your) "
    r"(?:[\w-]+,? ){0,2}?(?:revised|rewritten|reworded|polished|proofread) (?:\w+ )?"
    r"(?:version|section|text|paragraph|draft|documentation|page"
    r"|README)(?! of (?!the (?:text|section|paragraph|page|doc)|your)| that)"
    r"|As an AI(?: language model| assistant|,)|As a large language model"
    r"|As of my (?:last )?(?:knowledge|training)"
    r"|I hope (?:this|that) helps[!.]?$"
    r"|(?:Please |Just )?[Ll]et me know if you(?:['’]d| would)? (?:like|want"
    r"|need) (?:me to|(?:any )?(?:further|other|more) "
    r"(?:changes|edits|adjustments|revisions|tweaks)|any (?:changes|edits|adjustments"
    r"|revisions|tweaks))"
    r"|(?:Would you like|Do you want) me to (?:also )?\w+"
    r"|(?:Certainly|Sure|Of course|Absolutely|Sure thing)(?:[!.]\n"
    r"|, )(?P<offer>[Hh]ere(?:['’]s| is| are)|Below is|I['’]d be happy to|I can help))"
)
_QUOTED = Exemption("it is quoted", lambda s: s.block.kind == "quote")


def _conflict_markers(page: Page) -> Iterator[Candidate]:
    """In the raw source, where a marker need not parse as prose. A conflict is reported once."""
    is_open, text = False, page.document.source.text
    for marker in _CONFLICT.finditer(text) if "<<<<<<<" in text or ">>>>>>>" in text else ():
        opens = marker[0].startswith("<")
        if (opens or not is_open) and not page.document.is_code(marker.start()):
            span = Span(*marker.span())
            message = f"{quoted(marker[0])} is left from a merge conflict."
            yield Candidate(span, marker[0], span, message=message, focus=span)
        is_open = opens


def _placeholders(page: Page) -> Iterator[Candidate]:
    for pattern in (_LABEL, _BRACKETED, _FILLER):
        for hit in page.search(pattern):
            # A link may be named TODO, and "(TBD)" may be the honest state of a plan.
            if hit.words()[0].style != "link" and hit.match[0] not in (
                "(TBD)",
                "(XXX)",
                "[XXX]",
                "(placeholder)",
            ):
                yield _at(page, hit, "is a placeholder for text that is still to be written")


def _chatbot_words(page: Page) -> Iterator[Candidate]:
    reported = None
    for hit in page.search(_CHATBOT):
        s = hit.sentence
        if hit.match["offer"] and "\n" in hit.match[0] and s.after:
            # "Sure! Here is how" also answers a question, in a list of questions.
            words = s.after.words_between(0, len(hit.match["offer"]))
            candidate = page.candidate(range(s.index, s.index + 2))
            candidate.focus = Span(s.sentence.start, words[-1].end)
            candidate.message = (
                f"{quoted(hit.match[0])} is a chatbot's reply, not part of the page."
            )
        else:
            candidate = _at(page, hit, "is a chatbot's reply, not part of the page")
        asked = s.before.text if s.before else s.section.title
        if hit.match["offer"] and asked.endswith("?"):
            candidate.exemption = "it answers a question"
        if s.block is not reported:
            reported = s.block
            yield candidate


def _at(page: Page, hit: Hit, what: str) -> Candidate:
    start = hit.match.start() - hit.base
    text = hit.sentence.text[start : start + len(hit.match[0])]
    return page.at_wrong_words(hit.span(), f"{quoted(text)} {what}.")


RULE = Rule(
    name="leftover",
    message="This is left from drafting.",
    advice="Finish the text or resolve the conflict, and delete what was not meant for readers.",
    what="A conflict marker, a placeholder, or a chatbot's opening or closing words.",
    exactly="A conflict marker, a placeholder, a chatbot's opening or closing words",
    why="Readers take it as a sign that nobody has read the page.",
    example="Each job has a priority. TODO: explain the range.",
    fixed="Each job has a priority. It runs from 0, the lowest, to 9.",
    checks=(
        Check(_conflict_markers),
        Check(_placeholders),
        Check(_chatbot_words, exemptions=(_QUOTED,)),
    ),
)
