"""One version of a document with its report, as diagnostics, hovers and code actions."""

from dataclasses import dataclass
from functools import cached_property

from lsprotocol import types

from coherlint.document import Range, Source
from coherlint.fixes import suppression_fixes
from coherlint.reports.wording import advice, related_place
from coherlint.results import Finding, Fix, Report, TextEdit
from coherlint_lsp.checking import edit_end, shared_start
from coherlint_lsp.positions import Positions, overlaps

SOURCE = "coherlint"


@dataclass(frozen=True)
class Checked:
    uri: str
    version: int
    text: str
    report: Report
    encoding: str
    language: str

    @cached_property
    def _positions(self) -> Positions:
        return Positions(self.text, self.report.source, self.encoding)

    def diagnostics(self) -> list[types.Diagnostic]:
        notices = [
            types.Diagnostic(
                self._positions.range(Range(notice.start, notice.end)),
                notice.message,
                types.DiagnosticSeverity.Information,
                code="comment",
                source=SOURCE,
            )
            for notice in self.report.notices
        ]
        return [*map(self._diagnostic, self.report.findings), *notices]

    def hover(self, position: types.Position, kind: types.MarkupKind) -> types.Hover | None:
        for finding in self._findings_in(types.Range(position, position)):
            name = f"**{finding.rule}**" if kind == types.MarkupKind.Markdown else finding.rule
            text = f"{name} (score {finding.score:.2f} of 1)\n\n{advice(finding)}"
            return types.Hover(types.MarkupContent(kind, text), self._range(finding))
        return None

    def fix_all(self, fixed: Source, kind: str, versioned: bool) -> list[types.CodeAction]:
        """One edit, from the first character that changes to the last."""
        source = self.report.source
        if fixed.text == source.text:
            return []
        end = edit_end(source.text, fixed.text)
        start = min(end, shared_start(source.text, fixed.text))
        place = source.range(start, len(source.text) - len(fixed.text) + end)
        fix = Fix("Apply coherlint's safe fixes", True, (TextEdit(*place, fixed.text[start:end]),))
        return [types.CodeAction(fix.title, kind, edit=self._edit(fix, versioned))]

    def actions(self, place: types.Range, versioned: bool) -> list[types.CodeAction]:
        return [
            types.CodeAction(
                fix.title,
                types.CodeActionKind.QuickFix,
                [self._diagnostic(finding)],
                is_preferred=fix is finding.fix,
                edit=self._edit(fix, versioned),
            )
            for finding in self._findings_in(place)[:5]
            for fix in filter(
                None,
                [
                    finding.fix,
                    *suppression_fixes(finding, self.text, self.report.path, self.language),
                ],
            )
        ]

    def _findings_in(self, place: types.Range) -> list[Finding]:
        return [f for f in self.report.findings if overlaps(self._range(f), place)]

    def _range(self, finding: Finding) -> types.Range:
        return self._positions.range(finding.range)

    def _diagnostic(self, finding: Finding) -> types.Diagnostic:
        label, place = related_place(finding)
        location = types.Location(self.uri, self._positions.range(place))
        return types.Diagnostic(
            self._positions.range(finding.focus or finding.range),
            finding.message,
            types.DiagnosticSeverity.Warning,
            code=finding.rule,
            source=SOURCE,
            related_information=[types.DiagnosticRelatedInformation(location, label)],
        )

    def _edit(self, fix: Fix, versioned: bool) -> types.WorkspaceEdit:
        line_end = self.report.source.line_end
        edits = [
            types.TextEdit(self._positions.range(Range(start, end)), text.replace("\n", line_end))
            for start, end, text in fix.edits
        ]
        if not versioned:
            return types.WorkspaceEdit(changes={self.uri: edits})
        document = types.OptionalVersionedTextDocumentIdentifier(self.uri, self.version)
        return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(document, edits)])
