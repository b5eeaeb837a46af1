"""One version of a document with its report, as diagnostics, hovers and code actions."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace

from lsprotocol import types

from coherlint.document import Range
from coherlint.project.settings import absolute
from coherlint.reports.wording import related_place
from coherlint.results import Finding, Report
from coherlint_lsp.comments import comment_fixes
from coherlint_lsp.hover import hover_text
from coherlint_lsp.positions import overlaps
from coherlint_lsp.snapshot import Snapshot

SOURCE = "coherlint"
_MOST_AT_ONCE = 5


@dataclass(frozen=True)
class Checked:
    snapshot: Snapshot
    report: Report
    with_fixes: Callable[[Report], Report]

    def diagnostics(self) -> dict[str, list[types.Diagnostic]]:
        """By the URI of each part that has any."""
        found = defaultdict(list)
        for finding in self.report.findings:
            found[self.snapshot.location(finding.range).uri].append(self._diagnostic(finding))
        for notice in self.report.notices:
            place = self.snapshot.location(Range(notice.start, notice.end))
            severity = types.DiagnosticSeverity.Information
            found[place.uri].append(
                types.Diagnostic(place.range, notice.message, severity, "comment", source=SOURCE)
            )
        return found

    def hover(
        self, uri: str, position: types.Position, kind: types.MarkupKind
    ) -> types.Hover | None:
        if not (findings := self._findings_in(uri, types.Range(position, position))):
            return None
        is_markdown = kind == types.MarkupKind.Markdown
        texts = (hover_text(finding, self.snapshot.source, is_markdown) for finding in findings)
        content = types.MarkupContent(kind, "\n\n".join(texts))
        return types.Hover(content, self.snapshot.location(findings[0].range).range)

    def actions(self, uri: str, place: types.Range, versioned: bool) -> list[types.CodeAction]:
        page = self.report.source.text, self.report.path, self.snapshot.buffer.language
        return [
            types.CodeAction(
                fix.title,
                types.CodeActionKind.QuickFix,
                [self._diagnostic(finding)],
                is_preferred=fix is finding.fix,
                edit=self.snapshot.workspace_edit(fix.edits, versioned),
            )
            for finding in self._findings_in(uri, place)
            for fix in filter(None, [finding.fix, *comment_fixes(finding, *page)])
        ]

    def _findings_in(self, uri: str, place: types.Range) -> list[Finding]:
        """The first few, with their fixes."""
        located = (
            (finding, self.snapshot.location(finding.range)) for finding in self.report.findings
        )
        found = [f for f, own in located if own.uri == uri and overlaps(own.range, place)]
        return self.with_fixes(replace(self.report, findings=found[:_MOST_AT_ONCE])).findings

    def _related(self, finding: Finding, place: Range) -> types.Location:
        """In another file it is whole lines, since the editor's columns depend on their text."""
        if not finding.related_path:
            return self.snapshot.location(place)
        path = absolute(self.snapshot.buffer.path.parent / finding.related_path)
        lines = types.Position(place.start.line - 1, 0), types.Position(place.end.line, 0)
        return types.Location(path.as_uri(), types.Range(*lines))

    def _diagnostic(self, finding: Finding) -> types.Diagnostic:
        label, place = related_place(finding)
        return types.Diagnostic(
            self.snapshot.location(finding.focus or finding.range).range,
            finding.message,
            types.DiagnosticSeverity.Warning,
            code=finding.rule,
            source=SOURCE,
            related_information=[
                types.DiagnosticRelatedInformation(self._related(finding, place), label)
            ],
        )
