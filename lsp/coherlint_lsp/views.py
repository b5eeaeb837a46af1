"""One version of a document with its report, as diagnostics, hovers and code actions."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from lsprotocol import types

from coherlint.accepted import phrase_to_accept
from coherlint.document import Range
from coherlint.readers import read
from coherlint.reports.related import with_related_path
from coherlint.reports.wording import related_place
from coherlint.results import Finding, Report
from coherlint.rules.page import Page
from coherlint_lsp.accepting import TITLE, Client, accept_edit
from coherlint_lsp.comments import comment_fixes
from coherlint_lsp.hover import hover_text
from coherlint_lsp.positions import overlaps
from coherlint_lsp.snapshot import Snapshot

SOURCE = "coherlint"
_MOST_AT_ONCE = 5
_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


@dataclass(frozen=True)
class Checked:
    snapshot: Snapshot
    report: Report
    with_fixes: Callable[[Report], Report]
    settings_file: Path | None = None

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

    def actions(self, uri: str, place: types.Range, client: Client) -> list[types.CodeAction]:
        return [
            types.CodeAction(
                title,
                types.CodeActionKind.QuickFix,
                [self._diagnostic(finding)],
                is_preferred=is_preferred,
                edit=edit,
            )
            for finding in self._findings_in(uri, place)
            for title, edit, is_preferred in self._remedies(finding, client)
        ]

    def _remedies(
        self, finding: Finding, client: Client
    ) -> Iterator[tuple[str, types.WorkspaceEdit, bool]]:
        """Each with its title, and whether it is the finding's own fix."""
        page = self.report.source.text, self.report.path, self.snapshot.buffer.language
        for fix in filter(None, [finding.fix, *comment_fixes(finding, *page)]):
            edit = self.snapshot.workspace_edit(fix.edits, client.versioned)
            yield fix.title, edit, fix is finding.fix
        if (phrase := self._phrase(finding)) and (
            accepted := accept_edit(phrase, self.settings_file, self.snapshot, client)
        ):
            yield TITLE, accepted, False

    def _phrase(self, finding: Finding) -> str | None:
        if not finding.focus:
            return None
        buffer, source = self.snapshot.buffer, self.snapshot.source
        page = Page(read(buffer.text, self.report.path, buffer.memo), self.report.path)
        return phrase_to_accept(
            page, finding.rule, source.span(finding.range), source.span(finding.focus)
        )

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
        path = Path(finding.related_path)
        lines = types.Position(place.start.line - 1, 0), types.Position(place.end.line, 0)
        return types.Location(path.as_uri(), types.Range(*lines))

    def _diagnostic(self, finding: Finding) -> types.Diagnostic:
        label, place = related_place(finding)
        shown, folder = finding, self.snapshot.buffer.folder
        if finding.related_path and (other := Path(finding.related_path)).is_relative_to(folder):
            shown = with_related_path(finding, other.relative_to(folder).as_posix())
        return types.Diagnostic(
            self.snapshot.location(finding.focus or finding.range).range,
            shown.message,
            _SEVERITIES[finding.severity],
            code=finding.rule,
            source=SOURCE,
            related_information=[
                types.DiagnosticRelatedInformation(self._related(finding, place), label)
            ],
        )
