"""Standard output for results; standard error for progress, notices and errors."""

import os
import shutil
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from traceback import walk_tb
from typing import TYPE_CHECKING, TextIO

import click

from coherlint.errors import CoherlintError
from coherlint.reports.text import inert

if TYPE_CHECKING:
    from rich.progress import Progress

_QUIET_SECONDS = 1.0
_PIPE_CLOSED = 141


class Console:
    def __init__(self) -> None:
        self.errors: list[str] = []
        self.columns = (
            min(shutil.get_terminal_size().columns, 120) if _is_terminal(sys.stdout) else 100
        )
        self._began = time.monotonic()
        self._bar: Progress | None = None

    def show(self, lines: Iterable[str]) -> None:
        if text := "".join(line + "\n" for line in lines):
            self.clear_progress()
            _write(text, sys.stdout)

    def show_encoded(self, lines: Iterable[str], encoding: str) -> None:
        """A file or a pipe gets this encoding, and no line end is translated."""
        text = "".join(line + "\n" for line in lines)
        text = text if _wants_colour(sys.stdout) else click.unstyle(text)
        self.clear_progress()
        _write(text if _is_terminal(sys.stdout) else text.encode(encoding), sys.stdout)

    def show_aside(self, lines: Iterable[str]) -> None:
        self.clear_progress()
        with suppress(OSError):
            if sys.stderr:
                _write("".join(line + "\n" for line in lines), sys.stderr)

    def notice(self, message: str, label: str = "warning", colour: str = "yellow") -> None:
        self.show_aside([f"{click.style(f'{label}:', fg=colour, bold=True)} {inert(message)}"])

    def note(self, message: str) -> None:
        self.notice(message, "note", "blue")

    def error(self, message: str) -> None:
        """Many files may share one cause, such as a bad settings file. It is told once."""
        if message not in self.errors:
            self.errors.append(message)
            self.notice(message, "error", "red")

    def progress(self, name: str, share: float) -> None:
        if time.monotonic() - self._began < _QUIET_SECONDS or not _is_terminal(sys.stderr):
            return
        if self._bar is None:
            self._bar = _start_bar()
        self._bar.update(self._bar.task_ids[0], completed=share, description=inert(name)[-40:])

    def clear_progress(self) -> None:
        if self._bar:
            self._bar.stop()
        self._bar = None


def describe(error: Exception) -> str:
    if isinstance(error, CoherlintError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error.filename or 'output'}: {error.strerror or error}"
    *_, (frame, line) = walk_tb(error.__traceback__)
    place = f"{frame.f_globals.get('__name__')}:{line}"
    return f"internal error in {place}, please report it: {error!r:.300}"


def _is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty()


def _write(text: str | bytes, stream: TextIO) -> None:
    try:
        click.echo(text, stream, nl=False, color=_wants_colour(stream))
    except OSError as error:
        # Python would try to flush the stream again at exit, and print that failure.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if isinstance(error, BrokenPipeError):
            sys.exit(_PIPE_CLOSED)
        raise


def _start_bar() -> "Progress":
    from rich import console, progress

    bar = progress.Progress(
        progress.BarColumn(30),
        progress.TaskProgressColumn(),
        progress.TextColumn("{task.description}", markup=False),
        console=console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.add_task("", total=1)
    bar.start()
    return bar


def _wants_colour(stream: TextIO) -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    forced = os.environ.get("FORCE_COLOR", "0") not in ("", "0")
    return forced or (stream.isatty() and os.environ.get("TERM") != "dumb")
