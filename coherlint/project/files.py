"""Write a user's file whole or not at all."""

import os
import shutil
from pathlib import Path


def replace_file(target: Path, content: bytes) -> None:
    """Write a new file that no link can stand in for, then move it into the target's place."""
    partial = target.with_name(f".coherlint-{os.urandom(12).hex()}")
    try:
        with partial.open("xb") as file:
            if target.exists():
                shutil.copymode(target, partial)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
