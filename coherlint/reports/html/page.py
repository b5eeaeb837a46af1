"""One page of the report: its outline, and its text with each finding marked and explained."""

import os
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from coherlint.document import Block, Heading, Span
from coherlint.regex import regex
from coherlint.reports.html import notes
from coherlint.reports.html.layout import Passage, layout
from coherlint.reports.html.markup import escaped, escaped_path, flattened, link, score_cell
from coherlint.reports.html.passages import Passages, fault_span, title_span
from coherlint.reports.legend import page_label, unchecked_label
from coherlint.reports.text import counted
from coherlint.reports.wording import related_note, related_text
from coherlint.results import Finding, Report, ScoreReport

_NEAR_CHARS, _NEAR_LINES = 200, 4
"""A note waits for the end of its passage only if no more than this is left of that."""
_LINK_TARGET = regex(r"(?<=\])\([^()\s]*+\)")


class Around(NamedTuple):
    """What a page of the report links to."""

    previous: "PageView | None"
    next: "PageView | None"
    pages: Mapping[str, "PageView"]
    """By their real paths."""


def _sentence(label: str) -> str:
    return f"{label[0].upper()}{label[1:]}."


def _findings_label(report: Report) -> str:
    if report.foreign_paragraphs and not report.findings:
        return "no findings in what was checked"
    warnings = sum(finding.severity == "warning" for finding in report.findings)
    of_them = f" ({counted(warnings, 'warning')})" * bool(warnings)
    return counted(len(report.findings), "finding") + of_them


class PageView:
    """Findings are numbered from 1, and every id starts with the page's."""

    def __init__(self, report: ScoreReport, page_id: str) -> None:
        self.report, self.id = report, page_id
        self._document, self._source = report.document, report.document.source
        self._findings = dict(enumerate(report.checked.findings, 1))
        self._spans = {n: fault_span(f, self._source) for n, f in self._findings.items()}
        self._layout = [*layout(self._document)]
        self._starts = [part.start for part in self._layout if isinstance(part, Passage)]

    @property
    def first_stop(self) -> str:
        return f"{self.id}-f1" if self._findings else self.id

    @property
    def last_stop(self) -> str:
        return f"{self.id}-f{len(self._findings)}" if self._findings else self.id

    def passage_id(self, offset: int) -> str:
        number = bisect_right(self._starts, offset)
        return f"{self.id}-{max(1, number)}" if self._starts else self.id

    def lines(self, around: Around) -> Iterator[str]:
        path, checked = self.report.path, self.report.checked
        count = _findings_label(checked)
        links = [link(self.first_stop, count) if self._findings else count]
        links += [link(around.next.id, "next page")] if around.next else []
        links += [link("top", "all pages")] * (len(around.pages) > 1)
        yield f'<article id="{self.id}" tabindex="-1">'
        yield f"<h2>{escaped_path(path)} <small>{', '.join(links)}</small></h2>"
        yield f'<p class="standing">{_sentence(page_label(checked))}'
        if unchecked := unchecked_label(checked):
            yield f'<b class="unchecked">{_sentence(unchecked)}</b>'
        yield f'</p><nav class="outline" aria-label="Outline of {escaped(path)}"><ol>'
        yield from self._outline()
        yield '</ol></nav><div class="text">'
        yield from self._text(around)
        yield "</div></article>"

    def _outline(self) -> Iterator[str]:
        sections = self._document.sections
        counts = Counter(
            bisect_right(sections, span.start, key=lambda section: section.start)
            for span in self._spans.values()
        )
        for number, (section, score) in enumerate(
            zip(sections, self.report.sections, strict=True), 1
        ):
            heading = section.headings[-1] if section.headings else None
            goes_on = heading is not None and heading.start < section.start
            if (heading and not goes_on) or section.blocks:
                start = heading.start if heading and not goes_on else section.blocks[0].start
                title = self._title(heading) + " (continued)" * goes_on if heading else "(opening)"
                found = counts[number] and f"<b>{counted(counts[number], 'finding')}</b> "
                is_skipped = section.blocks and not section.english_blocks
                yield (
                    f'<li class="depth-{min(len(section.headings), 4)}">'
                    f"{link(self.passage_id(start), title)} {found or ''}"
                    f"{'<small>not checked</small>' if is_skipped else score_cell(score)}"
                )

    def _title(self, heading: Heading) -> str:
        written = self._source.text[slice(*title_span(self._source, heading.start, heading.end))]
        return flattened(_LINK_TARGET.sub("", written).strip())

    def _text(self, around: Around) -> Iterator[str]:
        passages, in_passage = Passages(self.report, self._findings, self.id), defaultdict(list)
        for number, span in self._spans.items():
            in_passage[bisect_right(self._starts, max(span.start, span.end - 1))].append(number)
        yield from (self._note(number, around, is_far=True) for number in in_passage[0])
        shown = 0
        for part in self._layout:
            if isinstance(part, str):
                yield part
                continue
            shown += 1
            start, name = part.start, f"{self.id}-{shown}"
            for end, numbers in self._breaks(part, in_passage[shown]).items():
                yield passages.html(part, start, end, name)
                for at, number in enumerate(numbers):
                    is_far = at > 0 or end - self._spans[number].start > 2 * _NEAR_CHARS
                    yield self._note(number, around, is_far)
                start = end + (self._source.text[end : end + 1] == "\n")
                name = f"{self.id}-{shown}-{end}"

    def _breaks(self, passage: Passage, numbers: list[int]) -> dict[int, list[int]]:
        """Where each part of a passage ends, with the findings whose notes follow it."""
        text, breaks = self._source.text, defaultdict(list)
        for number in numbers:
            breaks[self._break_after(passage, self._spans[number])].append(number)
        last = max(breaks, default=passage.end)
        rest = text[last : passage.end]
        is_near = len(rest) <= _NEAR_CHARS and rest.count("\n") <= _NEAR_LINES
        breaks[passage.end] = breaks.pop(last, []) if is_near else []
        return dict(sorted(breaks.items()))

    def _break_after(self, passage: Passage, fault: Span) -> int:
        """After the fault's sentence, or else after its line."""
        if isinstance(passage.holds, Heading):
            return passage.end
        if isinstance(passage.holds, Block):
            sentences = passage.holds.sentences
            at = bisect_left(sentences, fault.end, key=lambda sentence: sentence.end)
            return min(passage.end, sentences[at].end) if at + 1 < len(sentences) else passage.end
        line_end = self._source.text.find("\n", fault.end, passage.end)
        return passage.end if line_end < 0 else line_end

    def _note(self, number: int, around: Around, is_far: bool) -> str:
        """One that is far from its sentence repeats that when a link leads to it."""
        finding, written = self._findings[number], self._source.text[slice(*self._spans[number])]
        parts = [
            *[f'<p class="again">{flattened(written)}</p>'] * is_far,
            notes.reason(finding, number),
            *self._related(finding, around),
            *notes.remedy(finding, self._source),
            notes.place_and_score(finding, self.report.path),
            f'<p class="links">{" ".join(self._links(number, around))}</p>',
        ]
        kind = "note" + " warning" * (finding.severity == "warning")
        opening = f'<div class="{kind}" role="note" id="{self.id}-f{number}" tabindex="-1">'
        return f"{opening}{''.join(parts)}</div>"

    def _related(self, finding: Finding, around: Around) -> Iterator[str]:
        if not finding.related:
            return
        where, path = escaped(related_note(finding, self._source)), finding.related_path
        if other := around.pages.get(os.path.realpath(path)) if path else self:
            source = other.report.document.source
            # The index of the project may know another text of that page than this run read.
            if finding.related.end.line <= len(source.saved.lines):
                target = other.passage_id(source.offset(finding.related.start))
                yield f"<p>{link(target, where)}</p>"
                yield f'<p class="other">{flattened(related_text(finding, source))}</p>'
                return
        yield f"<p>{where}</p>"

    def _links(self, number: int, around: Around) -> Iterator[str]:
        if number > 1:
            yield link(f"{self.id}-f{number - 1}", "Previous finding")
        elif before := around.previous:
            yield link(before.last_stop, f"Previous page: {escaped_path(before.report.path)}")
        if number < len(self._findings):
            yield link(f"{self.id}-f{number + 1}", "Next finding")
        elif after := around.next:
            yield link(after.first_stop, f"Next page: {escaped_path(after.report.path)}")
        yield link("top", "All pages" if len(around.pages) > 1 else "Top")
