"""End soon after Ctrl-C, SIGTERM or SIGHUP, and leave no temporary file."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from coherlint.project.files import TEMPORARY_FILES

_SIGNALS = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")]


@contextmanager
def clean_termination() -> Iterator[None]:
    """The main thread unwinds. Another thread is waited for only if it has a temporary file."""
    received = 0

    def unwind(number: int, frame: FrameType | None) -> None:
        nonlocal received
        if not received:  # a second signal must not cut the cleaning short
            received = number
            raise KeyboardInterrupt

    # A signal that is ignored, as under nohup, stays ignored.
    handled = [number for number in _SIGNALS if signal.getsignal(number) != signal.SIG_IGN]
    before = {number: signal.signal(number, unwind) for number in handled}
    try:
        yield
    finally:
        if received:
            with TEMPORARY_FILES:
                os._exit(128 + received)
        for number, handler in before.items():
            signal.signal(number, handler)
