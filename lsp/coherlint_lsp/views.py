"""One version of a document with its report, as diagnostics, hovers and code actions."""

from collections import defaultdict
from dataclasses import dataclass

from lsprotocol import types

from coherlint.document import Range
from coherlint.fixes import to_repair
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
        if not (
            findings := self._findings_in(uri, types.Range(position, position))[:_MOST_AT_ONCE]
        ):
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
                edit=self.snapshot.workspace_edit(
                    to_repair(fix, self.snapshot.source).edits, versioned
                ),
            )
            for finding in self._findings_in(uri, place)[:_MOST_AT_ONCE]
            for fix in filter(None, [finding.fix, *comment_fixes(finding, *page)])
        ]

    def _findings_in(self, uri: str, place: types.Range) -> list[Finding]:
        located = (
            (finding, self.snapshot.location(finding.range)) for finding in self.report.findings
        )
        return [f for f, own in located if own.uri == uri and overlaps(own.range, place)]

    def _diagnostic(self, finding: Finding) -> types.Diagnostic:
        label, place = related_place(finding)
        return types.Diagnostic(
            self.snapshot.location(finding.focus or finding.range).range,
            finding.message,
            types.DiagnosticSeverity.Warning,
            code=finding.rule,
            source=SOURCE,
            related_information=[
                types.DiagnosticRelatedInformation(self.snapshot.location(place), label)
            ],
        )
