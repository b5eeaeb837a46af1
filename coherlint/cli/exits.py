"""End every way that a command can fail with one line and a status."""

import io
import sys
from typing import NoReturn

import click

from coherlint.cli.console import Console, describe

CLEAN, FINDINGS, UNTRUSTED, INTERRUPTED = 0, 1, 2, 130


def run_command(command: click.Command) -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    status = UNTRUSTED
    try:
        if sys.stdout is None:
            raise click.ClickException("standard output is closed")
        # On Windows, click would expand the patterns of --exclude as if they were paths.
        status = (
            command.main(prog_name=command.name, standalone_mode=False, windows_expand_args=False)
            or 0
        )
    except click.Abort:
        status = INTERRUPTED
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
    except click.ClickException as error:
        Console().error(" ".join(error.format_message().split()))
    except Exception as error:
        Console().error(describe(error))
    sys.exit(status)
