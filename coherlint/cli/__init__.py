"""The `coherlint` command."""

import gc
import sys

_GARBAGE_THRESHOLDS = 50_000, 0, 0
"""A page is many small objects that die together, so look for garbage seldom, but at all ages."""


def main() -> None:
    try:
        gc.disable()  # imports make no garbage, and the search for it is a tenth of a short run
        from coherlint.cli.commands import cli
        from coherlint.cli.exits import run_command
        from coherlint.cli.signals import clean_termination

        gc.freeze()
        gc.set_threshold(*_GARBAGE_THRESHOLDS)
        gc.enable()
        with clean_termination():
            run_command(cli)
    except KeyboardInterrupt:
        sys.exit(130)  # as in `exits`, whose import may be what was interrupted
