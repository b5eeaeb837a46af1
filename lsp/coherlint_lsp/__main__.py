"""The `coherlint-lsp` command."""

import gc
import os
import sys

import click

from coherlint import __version__

_GARBAGE_THRESHOLDS = 50_000, 10, 10
"""An edit makes many small objects, and what is kept of a page is slow to search for garbage."""


@click.command("coherlint-lsp", context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="coherlint-lsp %(version)s")
@click.option(
    "--stdio", is_flag=True, expose_value=False, help="The default; some editors pass it."
)
def main() -> None:
    """Serve coherlint's findings to an editor, over standard input and output."""
    # Whatever a library prints goes to standard error, and cannot break the protocol.
    protocol = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)

    from coherlint_lsp.features import server

    gc.freeze()
    gc.set_threshold(*_GARBAGE_THRESHOLDS)
    try:
        server.start_io(sys.stdin.buffer, protocol)
    finally:
        server.linters.close()
    sys.exit(0 if server.is_shut_down else 1)


if __name__ == "__main__":
    main()
