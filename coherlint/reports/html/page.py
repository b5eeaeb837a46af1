"""One page of the report: its outline, and its text with each finding marked and explained."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby

from coherlint.document import Block, Heading, Sentence, Span, Word
from coherlint.reports.heat_map import band, mark_label, page_label, score_label
from coherlint.reports.html.layout import Leaf, Unread, layout
from coherlint.reports.html.markup import escaped, flattened, preformatted, score_cell
from coherlint.reports.html.notes import note_body
from coherlint.reports.text import counted
from coherlint.results import Finding, ScoreReport
from coherlint.rules.page import LONGEST_SENTENCE
from coherlint.rules.registry import RULES

_STYLES = {"": "{}", "emphasis": "<em>{}</em>", "link": '<span class="link">{}</span>'}


class PageView:
    """Findings are numbered from 1, and every id starts with the page's."""

    def __init__(self, report: ScoreReport, page_id: str) -> None:
        self.report, self.id = report, page_id
        self._document, self._source = report.document, report.document.source
        self._scores = dict(zip(self._document.sentences, report.sentences, strict=True))
        self._layout = [*layout(self._document)]
        self._starts = [part.start for part in self._layout if not isinstance(part, str)]
        self._findings = dict(enumerate(report.checked.findings, 1))
        self._spans = {n: self._source.span(f.range) for n, f in self._findings.items()}
        self._of_sentence: dict[Sentence, list[int]] = defaultdict(list)
        sentences = sorted(self._scores, key=lambda sentence: sentence.start)
        for number, (start, end) in self._spans.items():
            first = bisect_right(sentences, start, key=lambda sentence: sentence.end)
            for sentence in sentences[first : bisect_left(sentences, end, key=lambda s: s.start)]:
                self._of_sentence[sentence].append(number)
        self._in_prose = {number for some in self._of_sentence.values() for number in some}

    def lines(self, links_back: bool) -> Iterator[str]:
        path, count = escaped(self.report.path), counted(len(self._findings), "finding")
        count = f'<a href="#{self.id}-f1">{count}</a>' if self._findings else count
        back = ', <a href="#top">all pages</a>' * links_back
        yield f'<article id="{self.id}" tabindex="-1">'
        yield f"<h2>{path} <small>{page_label(self.report)}, {count}{back}</small></h2>"
        yield f'<nav class="outline" aria-label="Outline of {path}"><ol>'
        yield from self._outline()
        yield '</ol></nav><div class="text">'
        notes = defaultdict(list)
        for number, (_, end) in self._spans.items():
            notes[self._leaf_at(end - 1)].append(number)
        yield from map(self._note, notes[0])
        shown = 0
        for part in self._layout:
            if isinstance(part, str):
                yield part
                continue
            shown += 1
            yield self._leaf(part, f"{self.id}-{shown}")
            yield from map(self._note, notes[shown])
        yield "</div></article>"

    def _leaf_at(self, offset: int) -> int:
        """The number of the last leaf that starts no later, from 1."""
        return bisect_right(self._starts, offset)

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
            first = bisect_left(self._starts, section.start) + 1
            if (heading and not goes_on) or section.blocks:
                title = escaped(section.title) + " (continued)" * goes_on or "(opening)"
                found = counts[number] and f"<b>{counted(counts[number], 'finding')}</b> "
                yield (
                    f'<li class="depth-{min(len(section.headings), 4)}">'
                    f'<a href="#{self.id}-{first}">{title}</a> {found or ""}{score_cell(score)}'
                )

    def _leaf(self, leaf: Leaf, leaf_id: str) -> str:
        line = self._source.cell_number(leaf.start) or self._source.position(leaf.start).line
        place = (
            f'id="{leaf_id}" tabindex="-1" data-line="{"cell " * bool(self._source.cells)}{line}"'
        )
        if isinstance(leaf, Heading):
            tag = f"h{min(leaf.level + 2, 6)}"
            return f"<{tag} {place}>{escaped(leaf.text)}</{tag}>"
        if isinstance(leaf, Block):
            return f"<p {place}>{' '.join(map(self._sentence, leaf.sentences))}</p>"
        text = self._source.text[leaf.start : leaf.end]
        if isinstance(leaf, Unread):
            return f'<p {place} class="unread">{flattened(text)}</p>'
        return f"<div {place}>{preformatted(text)}</div>"

    def _sentence(self, sentence: Sentence) -> str:
        scored, numbers = self._scores[sentence], self._of_sentence.get(sentence, [])
        focuses = [self._source.span(f) for n in numbers if (f := self._findings[n].focus)]
        is_data = len(sentence.text) > LONGEST_SENTENCE
        text = escaped(sentence.text) if is_data else _words(sentence, focuses)
        kind, score = "poor" if numbers else band(scored), score_label(scored.score).strip()
        labels = [
            f'<a class="number" href="#{self.id}-f{number}" aria-label="Finding {number}: '
            f'{self._findings[number].rule}">{number}</a>'
            for number in numbers
            if self._spans[number].end <= sentence.end
        ]
        labels += [f"<small>{mark_label(scored)}</small>"] * (kind == "weak")
        return f'<span class="{kind}" data-score="{score}">{text}</span>{"".join(labels)}'

    def _note(self, number: int) -> str:
        finding = self._findings[number]
        parts = [*note_body(finding, number, self._source)]
        if number not in self._in_prose:
            parts.insert(1, f"<p><mark>{escaped(finding.text)}</mark></p>")
        links = [*self._related(finding)] + [
            f'<a href="#{self.id}-f{other}">{label} finding</a>'
            for label, other in (("Previous", number - 1), ("Next", number + 1))
            if other in self._findings
        ]
        parts += [f'<p class="links">{" ".join(links)}</p>'] * bool(links)
        opening = f'<div class="note" role="note" id="{self.id}-f{number}" tabindex="-1">'
        return f"{opening}{''.join(parts)}</div>"

    def _related(self, finding: Finding) -> Iterator[str]:
        if finding.related and not finding.related_path:
            leaf = self._leaf_at(self._source.offset(finding.related.start))
            yield f'<a href="#{self.id}-{max(1, leaf)}">{RULES[finding.rule].related}</a>'


def _words(sentence: Sentence, focuses: list[Span]) -> str:
    """Its text with code, emphasis and links, and with the words at fault marked."""

    def look(word: Word) -> tuple[bool, str]:
        return any(word.start < end and start < word.end for start, end in focuses), word.style

    parts, at = [], 0
    for (is_marked, style), words in groupby(sentence.words, look):
        run = ""
        for word in words:
            space = " " * (sentence.text[at : at + 1] == " ")
            at += len(space) + len(word.text)
            is_code = word.kind == "code"
            run += space + (
                f"<code>{escaped(word.text[1:-1])}</code>" if is_code else escaped(word.text)
            )
        styled = _STYLES[style].format(run.lstrip(" "))
        parts.append(
            " " * run.startswith(" ") + (f"<mark>{styled}</mark>" if is_marked else styled)
        )
    return "".join(parts)
