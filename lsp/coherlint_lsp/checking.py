"""Check one buffer as the command would check its file. This runs off the event loop."""

from bisect import bisect_left
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from coherlint.analysis.scorer import Progress
from coherlint.document import Source
from coherlint.document.memo import Memo
from coherlint.errors import SettingsError
from coherlint.fixes import fix_all
from coherlint.project.indexes import Indexes
from coherlint.project.settings import check_values
from coherlint.project.workspace import Linters, Workspace
from coherlint.readers import holds_prose, is_page, reader_for, source_of
from coherlint.results import Finding, Report
from coherlint.rules.registry import RULES

NOTEBOOK = "jupyter-notebook"
"""The type of notebook that is followed. It stands as a notebook's language."""
_EDITOR_SETTINGS = (
    "sensitivity",
    "select",
    "extend-select",
    "ignore",
    "accept",
    "warn",
    "model",
    "baseline",
    "config",
)
_NOT_FOR_CHECKS = ("debounce", "trusted", "serverPath", "trace")


@dataclass(frozen=True)
class Buffer:
    path: Path
    """For a buffer that has no file, a name in its workspace folder."""
    folder: Path
    language: str
    text: str
    typing_at: tuple[int, int] | None
    """Where the last edit ended: the index of a cell or else 0, and an offset into that."""
    trusted: bool
    """Whether the user trusts the workspace. If not, it has no say in which model runs."""
    has_file: bool = True
    memo: Memo = field(default_factory=Memo, compare=False)
    """What earlier checks of this document worked out."""

    @property
    def filename(self) -> str:
        """The name, with the language's suffix added where its own says nothing."""
        name = self.path.name
        reader = reader_for("" if self.language == NOTEBOOK else name, self.language)
        known = reader_for(name).name in (reader.name, reader.dialect_of)
        return name if known else name + reader.suffixes[0]


class Result(NamedTuple):
    report: Report | None
    """None for a file that is excluded or is not prose."""
    with_fixes: Callable[[Report], Report] = lambda report: report
    """Tries the fixes of a report's findings."""
    settings_file: Path | None = None


def check(
    buffer: Buffer,
    editor: Mapping[str, Any],
    linters: Linters,
    indexes: Indexes,
    progress: Progress,
) -> Result:
    workspace, path = _workspace(editor, buffer, linters), buffer.path
    named = path.with_name(buffer.filename)
    is_prose = not named.suffix or (
        is_page(named)
        and holds_prose(named.name, lambda size: buffer.text[:size].encode(errors="ignore"))
    )
    if not is_prose or workspace.excludes(path):
        return Result(None)
    linter = workspace.linter(path)
    # A text with no file has no place from which its links could be followed.
    project = indexes.project(path, workspace, [buffer.folder]) if buffer.has_file else None
    report = linter.find(
        buffer.text,
        str(named),
        project=project,
        memo=buffer.memo,
        on_disk=False,
        progress=progress,
    )
    baseline = workspace.baseline(path)
    findings = baseline.match(path, report.findings).new if baseline else report.findings
    if buffer.typing_at is not None:
        source, (cell, offset) = source_of(buffer.text, buffer.filename), buffer.typing_at
        offset += source.cells[cell].start if buffer.language == NOTEBOOK else 0
        cursor = source.position(len(source.text[:offset].rstrip()))
        findings = [
            f
            for f in findings
            if not (RULES[f.rule].waits_for_typing and f.start <= cursor <= f.end)
        ]
    return Result(
        replace(report, findings=findings),
        partial(linter.with_fixes, memo=buffer.memo, on_disk=False),
        workspace.settings_file(path),
    )


def fixed_text(
    buffer: Buffer, editor: Mapping[str, Any], linters: Linters, indexes: Indexes
) -> Source:
    """The buffer with every safe fix, as `--fix` would leave it."""

    def findings(text: str) -> list[Finding]:
        result = check(replace(buffer, text=text), editor, linters, indexes, lambda *_: None)
        return result.with_fixes(result.report).findings if result.report else []

    fixed, _ = fix_all(Source(buffer.text), buffer.filename, findings(buffer.text), findings, False)
    return source_of(fixed.original, buffer.filename)


def edit_end(old: str, new: str) -> int:
    """Where the cursor stands after the edit that turned `old` into `new`."""
    old, new = Source(old).text, Source(new).text
    same_start = shared_start(old, new)
    return len(new) - shared_start(old[same_start:][::-1], new[same_start:][::-1])


def shared_start(one: str, other: str) -> int:
    """The length of the texts' common start."""
    sizes = range(1, min(len(one), len(other)) + 1)
    return bisect_left(sizes, True, key=lambda size: not one.startswith(other[:size]))


def _workspace(editor: Mapping[str, Any], buffer: Buffer, linters: Linters) -> Workspace:
    """An editor sends every setting, so one left empty means that the project's files decide."""
    given = {key: value for key, value in editor.items() if value and key not in _NOT_FOR_CHECKS}
    if "extendSelect" in given:
        given["extend-select"] = given.pop("extendSelect")
    if given.get("sensitivity") == "project":
        del given["sensitivity"]
    try:
        options = check_values(given, _EDITOR_SETTINGS)
    except SettingsError as error:
        raise SettingsError(f"in the editor's settings: {error}") from error
    for key in options.keys() & {"model", "baseline", "config"}:
        options[key] = buffer.folder / options[key]
    if not buffer.trusted:
        options["model"] = None
    config = options.pop("config", None)
    return Workspace(options, config, linters=linters)
