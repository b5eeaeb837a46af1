"""The `coherlint` command."""

import io
import sys
from typing import NoReturn

import click

from coherlint.cli.commands import cli
from coherlint.cli.console import Console
from coherlint.cli.runs import UNTRUSTED
from coherlint.errors import CoherlintError

_INTERRUPTED = 130


def main() -> NoReturn:
    run_command(cli)


def run_command(command: click.Command) -> NoReturn:
    """Run a command so that every expected way to fail is one line and a status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    status = UNTRUSTED
    try:
        status = command.main(prog_name=command.name, standalone_mode=False) or 0
    except click.Abort:
        status = _INTERRUPTED
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
    except click.ClickException as error:
        Console().error(" ".join(error.format_message().split()))
    except CoherlintError as error:
        Console().error(str(error))
    except OSError as error:
        Console().error(f"{error.filename or 'output'}: {error.strerror or error}")
    sys.exit(status)
