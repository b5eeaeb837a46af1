"""The `leftover` rule."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from coherlint.document import Span, Word
from coherlint.regex import regex
from coherlint.rules.candidate import Candidate
from coherlint.rules.page import CODE, Hit, Page, PageSentence
from coherlint.rules.rule import Check, Exemption, Rule, Scope
from coherlint.rules.word_edits import quoted

_CONFLICT = regex(r"(?m)^(?:<{7}(?: .*)?|>{7} \S.*)$")
_MARK = r"(?:TODO|FIXME|TBD|XXX|TKTK)"
_LABEL = regex(
    rf"(?m)^(?:{_MARK}(?: ?\([^()\n]{{1,30}}\))?(?=:| [-–—] |[.!]?$| (?:[A-Z][a-z]+|add"
    rf"|write|explain|document|describe|finish|update|fix|link|fill|remove|check) )"
    r"|(?:Todo|todo|ToDo|Fixme)(?=: \w)|(?:To be (?:written|documented|filled in)|TK)(?=\.?$))"
)
_BRACKETED = regex(
    rf"[\[(](?:{_MARK}(?::[^\])\n]{{0,80}}| [a-z][^\])\n]{{0,80}})?"
    r"|(?i:(?:insert|add|your|put) [^\])\n]{1,50} here|[\w ]{1,30} goes here"
    r"|citation needed|placeholder"
    r"|insert (?:an? )?(?:link|screenshot|image|diagram|example|date|name"
    r"|description)[\w ]{0,40}))[\])]"
)
_FILLER = regex(r"(?m)^Lorem ipsum dolor")
_CHATBOT = regex(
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
    r"|(?:Would you like|Do you want|Want) me to (?:also )?\w+"
    r"|If you(?:['’]d| would)? (?:like|want), I can (?:also )?\w+"
    r"|(?:Certainly|Sure|Of course|Absolutely|Sure thing)(?:[!.]\n"
    r"|, )(?P<offer>[Hh]ere(?:['’]s| is| are)|Below is|I['’]d be happy to|I can help))"
)
_CONTENT = (
    r"(?:screen ?shot|screen capture|image|picture|photo|diagram|figure|chart|graph|table|gif|video"
    r"|logo|badge|illustration|link|url|example|snippet|description|summary|overview|intro"
    r"|introduction|conclusion|explanation|detail|instruction|step|text|content|copy|caption"
    r"|paragraph|section|title|date|citation|reference|quote)s?"
)
_MEDIA = r"(?:screen ?shot|image|picture|photo|diagram|figure|chart|gif|video|illustration)s?"
_DETERMINER = r"(?:an?|the|your|some|more|this|that|each|any|their|its|our|no)\b"
_OF_WHAT = r"(?: (?:of|for|to|about|on|showing|from) [^\n.:;,]{1,60}?)?"
_REQUEST = regex(
    rf"(?im)(?:^|(?<=: ))[<{{]?(?:(?:insert|add|put|paste|place|include|write) "
    rf"(?P<determiner>{_DETERMINER} )?"
    rf"(?:(?!{_DETERMINER})[\w-]++ ){{0,2}}?{_CONTENT}{_OF_WHAT} here"
    rf"|(?P<subject>{_DETERMINER} )?(?:[\w-]++ )??{_CONTENT}{_OF_WHAT} (?:goes|go|to go) here"
    rf"|(?:your {_CONTENT}|{_MEDIA}{_OF_WHAT}) here"
    rf"|{_MEDIA}{_OF_WHAT} (?:to be (?:added|inserted)|placeholder)|placeholder for {_MEDIA}"
    rf"|insert {_MEDIA} (?:of|showing) [^\n.:;,]{{1,60}}"
    rf"|\[(?:add|insert|include) (?:an? )?{_CONTENT}{_OF_WHAT}\])[>}}]?(?=[.!…]*+$)"
)
"""A sentence that only asks for what should stand in its place."""
_MARKED_REQUEST = regex(
    r"(?<![\w\[(])(?:INSERT|ADD|PUT) (?:[A-Z]++ ){1,4}?HERE\b(?![\])])"
    rf"|(?i:\[{_MEDIA}{_OF_WHAT} (?:here|needed|to come|to be added|placeholder)\])"
)
_PAGE = r"(?:page|document|documentation|docs?|readme|guide|article|post|text|content|section)s?"
_REST = (
    r"(?:the )?(?:(?:rest|remainder) of|remaining|existing|original|previous|other|all other"
    r"|everything|keep|leave|continue with)"
)
_UNCHANGED = (
    r"(?:unchanged|unmodified|untouched|the same|as is|as-is|as before|as it was|as they were"
    r"|continues?|follows?|goes here|here)"
)
_PIECE = r"[^\[\]()\n]"
_ELISION = regex(
    rf"(?im)\[[. …]*+(?:{_REST}\b{_PIECE}{{0,60}}? {_UNCHANGED}"
    rf"|(?P<bare>{_REST} (?:[\w-]++ ){{0,3}}?{_PAGE})(?: omitted{_PIECE}{{0,20}})?"
    rf"|(?:[\w-]++ ){{0,3}}?{_PAGE} (?:(?:remains?|stays?|is|are|continues?) )?"
    rf"(?!here|follow){_UNCHANGED}"
    rf"|same as before|no changes (?:below|above|to {_PIECE}{{1,40}}))[. …]*+\]"
    rf"|^(?P<opening>[(.…][. …(]*+)?"
    rf"{_REST} (?:[\w-]++ ){{0,3}}?{_PAGE}"
    rf"(?:(?: (?:remains?|stays?|is|are|continues?|left|kept))* {_UNCHANGED}"
    r"|(?=\.\.\.| \.\.\.| ?…))"
    rf"[. …)]*+$"
)
"""A note that stands for the part of a page that a chatbot did not write out."""
_REWORKED = (
    r"(?:updated|improved|corrected|edited|expanded|condensed|shortened|simplified|reformatted"
    r"|restructured|reorgani[sz]ed|refined|reworked|cleaned[- ]up|enhanced|translated|requested"
    r"|revised|rewritten)"
)
_WRITING = (
    r"(?:README(?:\.md)?|readme|documentation|docs|document|guide|tutorial|article|draft|text"
    r"|page|section|paragraph|introduction|changelog|release notes|[Mm]arkdown"
    rf"|(?P<code>{CODE}++))(?![\w-])"
)
_HANDOVER = regex(
    rf"(?m)^(?:(?:(?:(?:Great|Okay|OK|Alright|Done|Got it), h|H)ere(?:['’]s| is| are)|Below is) "
    rf"(?:the|an?|your) (?:(?:[\w-]++,? ){{0,2}}?{_REWORKED},? "
    rf"(?:version of (?:the|your) |(?:and )?[\w-]++ ){{0,2}}?"
    rf"|(?:complete|full|final|new|draft) (?=README|readme)|(?=README\S* for your ))"
    rf"|I(?:['’]ve| have) (?P<done>{_REWORKED}) (?:the|your) (?:[\w-]++ )??)"
    rf"(?:{_WRITING}|(?P<version>version(?=:$)))"
)
_PAGE_NAMES = ("readme", ".md", ".mdx", ".rst", ".adoc")
_SENTENCE = regex(r"(?i)\(?(?:the|keep|leave|continue)\b|.* (?:is|are) ")
_NAMES_A_LABEL = regex(
    r"(?i)\b(?:says?|reads?|shows?|displays?|prompt|placeholder|label|text|hint|message|default)\b"
)
_MENTION = regex(r"""(?i)["“'‘]$|\b(?:replace|substitute|overwrite)""")
_AS_ASKED = regex(r"\b(?:as (?:you )?(?:requested|asked)|you (?:requested|asked for))\b")
_UNWRITTEN = "is a placeholder for text that is still to be written"
_REPLY = "is a chatbot's reply, not part of the page"
_WRITE = "Write the text, or delete the placeholder."
_DELETE = "Delete it, and look for more of the reply at the other end of the text."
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
                yield _at(page, hit, _UNWRITTEN)


def _requests(page: Page) -> Iterator[Candidate]:
    """With an article, "Add a description here." may be a step for the reader."""
    for hit in page.search(_REQUEST):
        s, words = hit.sentence, hit.words()
        has_article = hit.match["determiner"] or hit.match["subject"]
        is_set_off = all(word.style == "emphasis" for word in words) or not hit.after
        is_label = hit.before and (has_article or _NAMES_A_LABEL.search(hit.before))
        if not (_has_link(words) or is_label or _BRACKETED.search(hit.match[0])) and (
            not has_article or (is_set_off and _stands_alone(s) and not s.block.followed_by)
        ):
            yield _at(page, hit, _UNWRITTEN)
    for hit in page.search(_MARKED_REQUEST):
        is_reported = _REQUEST.search(hit.sentence.prose)
        if not (_has_link(hit.words()) or is_reported or _is_mentioned(hit)):
            yield _at(page, hit, _UNWRITTEN)


def _elisions(page: Page) -> Iterator[Candidate]:
    for hit in page.search(_ELISION):
        if hit.match[0].startswith("["):
            # In a sentence, "[previous section]" is a link that lacks its definition.
            is_note = not (hit.match["bare"] and (hit.before or hit.after))
        else:
            is_note = _is_aside(page, hit)
        is_reported = _BRACKETED.search(hit.match[0]) or _REQUEST.search(hit.match[0])
        if is_note and not (_has_link(hit.words()) or is_reported or _is_mentioned(hit)):
            yield _at(page, hit, "stands for text that is missing from the page")


def _is_aside(page: Page, hit: Hit) -> bool:
    """A tutorial may say "The rest of the page stays the same." in passing, or of some code."""
    s = hit.sentence
    if not _stands_alone(s) or s.block.followed_by == "code":
        return False
    if not _SENTENCE.match(hit.match[0]):
        return True
    start = max(0, s.sentence.start - 80)
    above = start + len(page.source(Span(start, s.sentence.start)).rstrip("*_ \t\n")) - 1
    return bool(hit.match["opening"] or s.block.styled) and not page.document.is_code(above)


def _handovers(page: Page) -> Iterator[Candidate]:
    """A tutorial says "Here's the updated page:" too, but then it shows code or a picture."""
    hits = [hit for hit in page.search(_HANDOVER) if _hands_over_the_page(page, hit)]
    reported = {hit.sentence.block.start for hit in page.search(_CHATBOT)} if hits else ()
    return (_at(page, hit, _REPLY) for hit in hits if hit.sentence.block.start not in reported)


def _hands_over_the_page(page: Page, hit: Hit) -> bool:
    s, is_first = hit.sentence, hit.sentence.index == 0
    names_a_page = hit.words()[-1].text.strip("`").lower().endswith(_PAGE_NAMES)
    if (hit.match["code"] and not names_a_page) or _has_link(s.sentence.words):
        return False
    is_above_title = is_first and not s.section.headings and bool(page.document.headings)
    if is_above_title or _AS_ASKED.search(s.text):
        return True
    if s.block.followed_by == "code" or (s.after and s.after.block.kind == "quote"):
        return is_first and names_a_page
    return s.text.endswith(":") and (is_first or not (hit.match["done"] or hit.match["version"]))


def _is_mentioned(hit: Hit) -> bool:
    """The sentence quotes it, or tells the reader to put something in its place."""
    return bool(_MENTION.search(hit.before))


def _stands_alone(s: PageSentence) -> bool:
    return s.opens_block and s.closes_block and s.block.kind != "item"


def _has_link(words: Iterable[Word]) -> bool:
    return any(word.style == "link" or word.kind == "url" for word in words)


def _chatbot_words(page: Page) -> Iterator[Candidate]:
    reported = None
    for hit in page.search(_CHATBOT):
        s = hit.sentence
        if hit.match["offer"] and "\n" in hit.match[0] and s.after:
            # "Sure! Here is how" also answers a question, in a list of questions.
            words = s.after.words_between(0, len(hit.match["offer"]))
            candidate = replace(
                page.candidate(range(s.index, s.index + 2), f"{quoted(hit.match[0])} {_REPLY}."),
                focus=Span(s.sentence.start, words[-1].end),
            )
        else:
            candidate = _at(page, hit, _REPLY)
        asked = s.before.text if s.before else s.section.title
        if s.block is not reported:
            reported = s.block
            yield candidate.exempt(
                "it answers a question", hit.match["offer"] and asked.endswith("?")
            )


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
        Check(
            _conflict_markers, advice="Keep the right side of the conflict, and delete the markers."
        ),
        Check(_placeholders, Scope.SECTION, advice=_WRITE),
        Check(_requests, Scope.SECTION, advice=_WRITE),
        Check(
            _elisions,
            Scope.SECTION,
            exemptions=(_QUOTED,),
            advice="Put back the text that it stands for.",
        ),
        Check(_chatbot_words, Scope.SECTION, exemptions=(_QUOTED,), advice=_DELETE),
        Check(_handovers, exemptions=(_QUOTED,), advice=_DELETE),
    ),
)
