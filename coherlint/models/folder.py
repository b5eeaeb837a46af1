"""A model folder: model.onnx, tokenizer.json, and model.json, which describes them."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from coherlint.errors import ModelError

BUNDLED = Path(__file__).parent.parent / "model"
FORMAT = 1
MANIFEST, NETWORK, TOKENIZER = "model.json", "model.onnx", "tokenizer.json"
SENSITIVITIES = ("low", "normal", "high")


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    name: str
    kind: str
    digest: str
    thresholds: dict[str, dict[str, float]]
    """For each sensitivity and rule, the score below which the rule reports."""

    @property
    def label(self) -> str:
        return f"{self.name} {self.digest[:12]}"

    @classmethod
    def open(cls, path: Path) -> "ModelFolder":
        try:
            if not path.is_dir():
                raise ModelError(f"{path}: no such model folder")
            manifest = _manifest(path / MANIFEST)
            digests = checksums(path)
        except OSError as error:
            raise ModelError(
                f"{error.filename}: cannot read the model: {error.strerror}"
            ) from error
        for name, digest in digests.items():
            if manifest["sha256"].get(name) != digest:
                raise ModelError(
                    f"{path / name}: the model is corrupt: it fails its checksum in {MANIFEST}"
                )
        digest = hashlib.sha256("".join([manifest["kind"], *digests.values()]).encode()).hexdigest()
        return cls(path, manifest["name"], manifest["kind"], digest, manifest["thresholds"])


def checksums(path: Path) -> dict[str, str]:
    digests = {}
    for name in (NETWORK, TOKENIZER):
        with _regular(path / name).open("rb") as file:
            digests[name] = hashlib.file_digest(file, "sha256").hexdigest()
    return digests


def _regular(path: Path) -> Path:
    if not path.is_file():
        raise ModelError(f"{path}: this file of the model is missing")
    return path


def _manifest(path: Path) -> dict[str, Any]:
    try:
        manifest: dict[str, Any] = json.loads(_regular(path).read_bytes())
        if manifest["format"] != FORMAT:
            raise ModelError(
                f"{path}: the model has format {manifest['format']!r}, "
                f"and this release of coherlint reads format {FORMAT}"
            )
        return {
            "name": str(manifest["name"]),
            "kind": str(manifest["kind"]),
            "sha256": dict(manifest["sha256"]),
            "thresholds": {
                level: {rule: float(limit) for rule, limit in manifest["thresholds"][level].items()}
                for level in SENSITIVITIES
            },
        }
    except KeyError as error:
        raise ModelError(f"{path}: the model is corrupt: {error} is missing") from error
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise ModelError(f"{path}: the model is corrupt: {error}") from error
