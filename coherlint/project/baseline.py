"""A file of accepted findings, so that old docs fail only on new faults."""

import json
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

from coherlint.document.decoding import read_file
from coherlint.errors import InputError, SettingsError
from coherlint.project.files import replace_file
from coherlint.project.settings import absolute
from coherlint.results import Finding

VERSION = 1
_EXCERPT = 60
_LOCK_SECONDS = 20


class Baseline:
    def __init__(self, path: Path, files: dict[str, list[dict[str, str]]]) -> None:
        self.path, self._files = absolute(path), files

    @classmethod
    def load(cls, path: Path) -> "Baseline":
        try:
            content = json.loads(read_file(path))
            if (version := content.get("version", 1)) != VERSION:
                raise SettingsError(
                    f"{path}: the baseline has version {version!r}, "
                    f"and this release reads version {VERSION}"
                )
            files = content["files"]
            if not all(isinstance(e["fingerprint"], str) for es in files.values() for e in es):
                raise TypeError
        except InputError as error:
            raise SettingsError(f"{path}: the baseline {error}") from error
        except (ValueError, RecursionError) as error:
            raise SettingsError(f"{path}: the baseline is not valid JSON: {error}") from error
        except (KeyError, TypeError, AttributeError) as error:
            raise SettingsError(f"{path}: not a coherlint baseline") from error
        return cls(path, files)

    @classmethod
    def to_update(cls, path: Path) -> "Baseline":
        """Open a baseline for writing. Any other file in its place is refused, not overwritten."""
        if os.path.lexists(path) and not path.is_file():
            raise SettingsError(f"{path}: not a coherlint baseline")
        return cls.load(path) if path.is_file() and path.stat().st_size else cls(path, {})

    def new_findings(self, page: Path, findings: Iterable[Finding]) -> list[Finding]:
        """Each entry excuses one finding, so one more copy of a known fault is still reported."""
        accepted = Counter(entry["fingerprint"] for entry in self._files.get(self._key(page), ()))
        new = []
        for finding in findings:
            accepted[finding.fingerprint] -= 1
            if accepted[finding.fingerprint] < 0:
                new.append(finding)
        return new

    def write(self, pages: Mapping[Path, list[Finding]]) -> None:
        """Replace these pages' entries, and keep those of the other pages that still exist."""
        import filelock

        target = Path(os.path.realpath(self.path))
        lock = target.with_name(f".{target.name}.lock")
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with filelock.SoftFileLock(lock, _LOCK_SECONDS):
                # Another run may have written it while this one was checking pages.
                replace_file(target, self.to_update(self.path)._with(pages).encode())
        except filelock.Timeout as error:
            raise SettingsError(
                f"{self.path}: another run is writing the baseline; if none is, delete {lock}"
            ) from error
        except OSError as error:
            raise SettingsError(
                f"{self.path}: cannot write the baseline: {error.strerror}"
            ) from error

    def _with(self, pages: Mapping[Path, list[Finding]]) -> str:
        files = {k: v for k, v in self._files.items() if os.path.lexists(self.path.parent / k)}
        for page, findings in pages.items():
            files[self._key(page)] = [
                {"fingerprint": f.fingerprint, "rule": f.rule, "excerpt": f.text[:_EXCERPT]}
                for f in sorted(findings, key=lambda finding: finding.fingerprint)
            ]
        content = {"version": VERSION, "files": {k: v for k, v in sorted(files.items()) if v}}
        return json.dumps(content, indent=2) + "\n"

    def _key(self, page: Path) -> str:
        return Path(
            os.path.relpath(page.parent.resolve() / page.name, self.path.parent.resolve())
        ).as_posix()
