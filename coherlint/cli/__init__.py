"""The `coherlint` command."""

import gc
import sys

INTERRUPTED = 130


def main() -> None:
    try:
        gc.disable()  # imports make no garbage, and the search for it is a tenth of a short run
        from coherlint.cli.commands import cli
        from coherlint.cli.exits import run_command

        gc.freeze()
        gc.enable()
        run_command(cli)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
