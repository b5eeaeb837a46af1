"""Show passages as the writer wrote them, with sentences, faults and markup set apart."""

import re
from collections.abc import Iterator, Mapping
from itertools import groupby

from coherlint.document import Block, Heading, Sentence, Source, Span, Word
from coherlint.document.spans import Spans
from coherlint.regex import regex
from coherlint.reports.html.layout import Passage
from coherlint.reports.html.markup import Layer, Stretch, escaped, escaped_lines, tagged
from coherlint.reports.legend import NOT_ENGLISH, band, mark_label
from coherlint.reports.wording import score_label
from coherlint.results import Finding, ScoreReport
from coherlint.rules.page import LONGEST_SENTENCE

_TAGS = {
    "code": ("<code>", "</code>"),
    "emphasis": ("<em>", "</em>"),
    "link": ('<span class="link">', "</span>"),
    "markup": ('<span class="markup">', "</span>"),
}
_BULLET = regex(r"\S{1,10}(?=\s|$)")
_OVERLINE = regex(r"[ \t]*+(?:(?:#{1,6}|={1,6})[ \t]++(?=\S)|([^\w\s])\1++[ \t]*+\n)")
_UNDERLINE = regex(r"\n[> \t]*+([^\w\s])\1*+[ \t]*+\Z")


def title_span(source: Source, start: int, end: int) -> Span:
    """A heading without the marks that make it one."""
    if over := _OVERLINE.match(source.text, start, end):
        start = over.end()
    under = _UNDERLINE.search(source.text[start:end].rstrip())
    return Span(start, start + under.start() if under else end)


def fault_span(finding: Finding, source: Source) -> Span:
    """What a finding covers, without the space at its end."""
    start, end = source.span(finding.range)
    return Span(start, start + len(source.text[start:end].rstrip()))


class Passages:
    """`findings` has each by its number, and `page_id` starts the ids of their notes."""

    def __init__(self, report: ScoreReport, findings: Mapping[int, Finding], page_id: str) -> None:
        self._source = source = report.document.source
        focuses = (source.span(f.focus) for f in findings.values() if f.focus)
        self._layers = [
            Layer(_sentences_and_faults(report, findings, page_id)),
            Layer(Stretch(*focus, "<mark>", "</mark>") for focus in focuses),
            Layer(look for s in report.document.sentences for look in _looks(s, source.text)),
        ]

    def html(self, passage: Passage, start: int, end: int, passage_id: str) -> str:
        """One passage, or the part of it that stands between two notes."""
        source, holds = self._source, passage.holds
        line = source.cell_number(start) or source.position(start).line
        place = f'id="{passage_id}" tabindex="-1" data-line="{"cell " * bool(source.cells)}{line}"'
        marks = rf"(?:[ \t]*+>){{0,{passage.quote_marks}}}"
        if not start or source.text[start - 1] == "\n":
            start = min(end, _match_end(marks, source.text, start))
        bullet = ""
        if passage.item is not None and passage.item >= start and not isinstance(holds, Span):
            limit = holds.start if holds else end
            found = _BULLET.match(source.text, passage.item, end)
            if found and found.end() <= limit and not source.text[start : passage.item].strip():
                bullet, start = self._text(*found.span(), marks), found.end()
                bullet = f'<span class="bullet">{bullet} </span>'
        if isinstance(holds, Heading):
            tag, title = f"h{min(holds.level + 2, 6)}", title_span(source, start, end)
            return f"<{tag} {place}>{bullet}{self._text(*title, marks)}</{tag}>"
        if isinstance(holds, Block):
            body = bullet + self._text(start, end, marks)
            if holds.english:
                return f"<p {place}>{body}</p>"
            return f'<p {place} class="skipped">{body} <small>[{NOT_ENGLISH}]</small></p>'
        lines = re.sub(rf"\n{marks}", "\n", source.text[start:end]).split("\n")
        indent = min((len(x) - len(x.lstrip(" ")) for x in lines if x.strip()), default=0)
        start = _match_end(f" {{0,{indent}}}", source.text, start)
        body = self._text(start, end, f"{marks} {{0,{indent}}}")
        if holds is None:
            return f'<p {place} class="unread">{bullet}{body}</p>'
        # A box that scrolls must be able to take the focus.
        return f'<div {place}><pre tabindex="0">\n{body}</pre></div>'

    def _text(self, start: int, end: int, margin: str) -> str:
        """`margin` is a pattern for what to leave out at the start of each further line."""
        text, pattern = self._source.text, re.compile(rf"\n{margin}")
        return tagged(
            start, end, self._layers, lambda a, b: escaped_lines(pattern.sub("\n", text[a:b]))
        )


def _match_end(pattern: str, text: str, start: int) -> int:
    found = re.compile(pattern).match(text, start)
    return found.end() if found else start


def _sentences_and_faults(
    report: ScoreReport, findings: Mapping[int, Finding], page_id: str
) -> Iterator[Stretch]:
    """A finding's number follows its last sentence, or its own words outside the prose."""
    sentences = {
        Span(sentence.start, sentence.end): scored
        for sentence, scored in zip(report.document.sentences, report.sentences, strict=True)
    }
    in_prose, labels = Spans(sentences), dict.fromkeys(sentences, "")
    with_errors: set[Span] = set()
    with_findings: set[Span] = set()
    source, headings = report.document.source, {h.start for h in report.document.headings}
    for number, finding in findings.items():
        span = fault_span(finding, source)
        warning = " warning" * (finding.severity == "warning")
        label = (
            f'<a class="number{warning}" href="#{page_id}-f{number}" '
            f'aria-label="Finding {number}: {finding.rule}{warning}">{number}</a>'
        )
        if covered := in_prose.overlapping(*span):
            labels[covered[-1]] += label
            with_findings.update(covered)
            with_errors.update(() if warning else covered)
        else:
            span = title_span(source, *span) if span.start in headings else span
            yield Stretch(*span, f'<span class="poor{warning}">', "</span>", label)
    for span, scored in sentences.items():
        kind = band(scored)
        if span in with_findings:
            kind = "poor" if span in with_errors else "poor warning"
        opening = f'<span class="{kind}" data-score="{score_label(scored.score)}">'
        near = f"<small>{escaped(mark_label(scored))}</small>" * (kind == "weak")
        yield Stretch(*span, opening, "</span>", labels[span] + near)


def _looks(sentence: Sentence, text: str) -> Iterator[Stretch]:
    """Its code, emphasis and links, and the markup between its words."""
    if len(sentence.text) > LONGEST_SENTENCE:
        return

    def look(word: Word) -> str:
        return "code" if word.kind == "code" else word.style

    def markup(start: int, end: int) -> list[Stretch]:
        return [Stretch(start, end, *_TAGS["markup"])] * bool(text[start:end].strip("> \t\n"))

    reached = sentence.start
    for name, words in groupby(sentence.words, look):
        run: list[Word] = []
        for word in words:
            if between := markup(reached, word.start):
                yield from _styled(run, name)
                yield from between
                run = []
            run.append(word)
            reached = word.end
        yield from _styled(run, name)
    yield from markup(reached, sentence.end)


def _styled(words: list[Word], look: str) -> list[Stretch]:
    return [Stretch(words[0].start, words[-1].end, *_TAGS[look])] if words and look else []
