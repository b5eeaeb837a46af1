"""The `coherlint` command."""

import sys

INTERRUPTED = 130


def main() -> None:
    try:
        from coherlint.cli.commands import cli
        from coherlint.cli.exits import run_command

        run_command(cli)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
