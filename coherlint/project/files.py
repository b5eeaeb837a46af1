"""Write a user's file whole or not at all."""

import os
import shutil
import stat
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from coherlint.errors import InputError

TEMPORARY_FILES = threading.Lock()
"""A thread holds it while it has a temporary file, and an interrupted run waits for it."""


def replace_file(
    target: Path, content: bytes, last_check: Callable[[], None] = lambda: None
) -> None:
    """Write a new file that no link can stand in for, then move it into the target's place."""
    partial = target.with_name(f".coherlint-{os.urandom(12).hex()}")
    with TEMPORARY_FILES:
        try:
            with partial.open("xb") as file:
                if target.exists():
                    _copy_access(target, partial)
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            last_check()
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)


def replace_page(path: Path, saved: bytes, fixed: bytes) -> None:
    """Write a fixed page, unless the file is no longer `saved`. A link to it stays a link."""
    target = Path(os.path.realpath(path))

    def is_unchanged() -> None:
        if target.read_bytes() != saved:
            raise InputError("it changed during the check")

    try:
        status = target.stat()
        if not (status.st_mode & stat.S_IWUSR and os.access(target, os.W_OK)):
            raise InputError("it is read-only")
        if status.st_nlink > 1:
            raise InputError("it has other hard links, which would keep the old text")
        replace_file(target, fixed, is_unchanged)
    except OSError as error:
        raise InputError(f"it cannot be written: {error.strerror}") from error


def _copy_access(old: Path, new: Path) -> None:
    """The owner, the mode, and attributes such as access lists."""
    status = old.stat()
    if hasattr(os, "chown"):
        for owner in (status.st_uid, -1):  # only root may give a file away
            with suppress(PermissionError):
                os.chown(new, owner, status.st_gid)
                break
    shutil.copystat(old, new)
