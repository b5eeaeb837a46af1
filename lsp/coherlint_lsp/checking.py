"""Check one buffer as the command would check its file. This runs off the event loop."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from coherlint.document import Source
from coherlint.errors import SettingsError
from coherlint.project.settings import check_values
from coherlint.project.workspace import Linters, Workspace
from coherlint.readers import is_page, reader_for
from coherlint.results import Report
from coherlint.scoring.scorer import Progress

_EDITOR_SETTINGS = ("sensitivity", "select", "ignore", "model", "baseline", "config")


@dataclass(frozen=True)
class Buffer:
    path: Path
    """For a buffer that has no file, a name in its workspace folder."""
    folder: Path
    language: str
    text: str
    typing_at: int | None
    """Where the last edit ended, as an offset into the core's source."""
    trusted: bool
    """Whether the user trusts the workspace. If not, it has no say in which model runs."""

    @property
    def filename(self) -> str:
        """The name, with the language's suffix added where its own says nothing."""
        name, reader = self.path.name, reader_for(self.path.name, self.language)
        known = reader_for(name).name in (reader.name, reader.dialect_of)
        return name if known else name + reader.suffixes[0]


def check(
    buffer: Buffer, editor: Mapping[str, Any], linters: Linters, progress: Progress
) -> Report | None:
    """None for a file that is excluded or is not prose."""
    workspace = _workspace(editor, buffer, linters)
    named = buffer.path.with_name(buffer.filename)
    if (named.suffix and not is_page(named)) or workspace.excludes(buffer.path):
        return None
    report = workspace.linter(buffer.path).check(buffer.text, buffer.filename, progress=progress)
    report = workspace.without_baseline(buffer.path, report)
    if buffer.typing_at is None:
        return report
    source = report.source
    cursor = source.position(len(source.text[: buffer.typing_at].rstrip()))
    findings = [
        f for f in report.findings if f.rule != "truncated" or not f.start <= cursor <= f.end
    ]
    return replace(report, findings=findings)


def edit_end(old: str, new: str) -> int:
    """Where the cursor stands after the edit that turned `old` into `new`."""
    old, new = Source(old).text, Source(new).text
    same_start = _shared(old, new)
    return len(new) - _shared(old[same_start:][::-1], new[same_start:][::-1])


def _shared(one: str, other: str) -> int:
    """The length of the texts' common start."""
    return len(os.path.commonprefix([one, other]))  # noqa: RUF071 they are not paths


def _workspace(editor: Mapping[str, Any], buffer: Buffer, linters: Linters) -> Workspace:
    """An editor sends every setting, so one left empty means that the project's files decide."""
    given = {key: editor[key] for key in _EDITOR_SETTINGS if editor.get(key)}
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
