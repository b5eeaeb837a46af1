"""One version of a document with its report, as diagnostics, hovers and code actions."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from lsprotocol import types

from coherlint.document import Edit, Range, Source
from coherlint.fixes import suppression_fixes, to_repair
from coherlint.readers import source_of
from coherlint.reports.wording import related_place
from coherlint.results import Finding, Report
from coherlint_lsp.checking import edit_end, shared_start
from coherlint_lsp.documents import Part
from coherlint_lsp.hover import hover_text
from coherlint_lsp.positions import editor_range, overlaps

SOURCE = "coherlint"
_MOST_AT_ONCE = 5


@dataclass(frozen=True)
class Checked:
    parts: tuple[Part, ...]
    report: Report
    encoding: str
    language: str

    def diagnostics(self) -> dict[str, list[types.Diagnostic]]:
        """By the URI of each part that has any."""
        found = defaultdict(list)
        for finding in self.report.findings:
            found[self._location(finding.range).uri].append(self._diagnostic(finding))
        for notice in self.report.notices:
            place = self._location(Range(notice.start, notice.end))
            severity = types.DiagnosticSeverity.Information
            found[place.uri].append(
                types.Diagnostic(place.range, notice.message, severity, "comment", source=SOURCE)
            )
        return found

    def hover(
        self, uri: str, position: types.Position, kind: types.MarkupKind
    ) -> types.Hover | None:
        if not (
            findings := self._findings_in(uri, types.Range(position, position))[:_MOST_AT_ONCE]
        ):
            return None
        is_markdown = kind == types.MarkupKind.Markdown
        texts = (hover_text(finding, self._source, is_markdown) for finding in findings)
        content = types.MarkupContent(kind, "\n\n".join(texts))
        return types.Hover(content, self._location(findings[0].range).range)

    def fix_all(
        self, uri: str, fixed: Source, kind: str, versioned: bool
    ) -> list[types.CodeAction]:
        """One edit of one part, from the first character that changes to the last."""
        at = [part.uri for part in self.parts].index(uri)
        before, after = self._source, source_of(fixed.original, self.report.path)
        base = before.cells[at].start if before.cells else 0
        old, new = (s.text[slice(*s.cells[at][:2])] if s.cells else s.text for s in (before, after))
        if old == new:
            return []
        end = edit_end(old, new)
        start = min(end, shared_start(old, new))
        edit = Edit(base + start, base + len(old) - len(new) + end, new[start:end])
        title = "Apply coherlint's safe fixes"
        return [types.CodeAction(title, kind, edit=self._edit([edit], versioned))]

    def actions(self, uri: str, place: types.Range, versioned: bool) -> list[types.CodeAction]:
        page = self.report.source.text, self.report.path, self.language
        return [
            types.CodeAction(
                fix.title,
                types.CodeActionKind.QuickFix,
                [self._diagnostic(finding)],
                is_preferred=fix is finding.fix,
                edit=self._edit(to_repair(fix, self._source).edits, versioned),
            )
            for finding in self._findings_in(uri, place)[:_MOST_AT_ONCE]
            for fix in filter(None, [finding.fix, *suppression_fixes(finding, *page)])
        ]

    @cached_property
    def _source(self) -> Source:
        return source_of(self.report.source.text, self.report.path)

    @cached_property
    def _part_sources(self) -> list[Source]:
        return [Source(part.text) for part in self.parts]

    def _in_part(self, start: int, end: int) -> tuple[int, types.Range]:
        """The index of the part where a stretch starts, and what lies in that part."""
        at = (self._source.cell_number(start) or 1) - 1
        base = self._source.cells[at].start if self._source.cells else 0
        return at, editor_range(self._part_sources[at], start - base, end - base, self.encoding)

    def _location(self, place: Range) -> types.Location:
        at, inside = self._in_part(*self._source.span(place))
        return types.Location(self.parts[at].uri, inside)

    def _findings_in(self, uri: str, place: types.Range) -> list[Finding]:
        located = ((finding, self._location(finding.range)) for finding in self.report.findings)
        return [f for f, own in located if own.uri == uri and overlaps(own.range, place)]

    def _diagnostic(self, finding: Finding) -> types.Diagnostic:
        label, place = related_place(finding)
        return types.Diagnostic(
            self._location(finding.focus or finding.range).range,
            finding.message,
            types.DiagnosticSeverity.Warning,
            code=finding.rule,
            source=SOURCE,
            related_information=[types.DiagnosticRelatedInformation(self._location(place), label)],
        )

    def _edit(self, edits: Iterable[Edit], versioned: bool) -> types.WorkspaceEdit:
        changes: dict[Part, list[types.TextEdit]] = defaultdict(list)
        for start, end, text in edits:
            at, inside = self._in_part(start, end)
            written = text.replace("\n", self._part_sources[at].line_end)
            changes[self.parts[at]].append(types.TextEdit(inside, written))
        if not versioned:
            return types.WorkspaceEdit(changes={part.uri: some for part, some in changes.items()})
        return types.WorkspaceEdit(
            document_changes=[
                types.TextDocumentEdit(
                    types.OptionalVersionedTextDocumentIdentifier(part.uri, part.version), some
                )
                for part, some in changes.items()
            ]
        )
