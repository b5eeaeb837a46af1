"""A model folder: a network, perhaps a tagger and its helpers, tokenizers, and model.json."""

import hashlib
import json
import os
from collections.abc import Container
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from coherlint.errors import ModelError

BUNDLED = Path(__file__).parent.parent / "model"
FORMAT = 3
"""Format 1 has no tagger. In format 2 it may have a judge, and the vectors share its tokenizer."""
MANIFEST, NETWORK, TOKENIZER = "model.json", "model.onnx", "tokenizer.json"
TAGGER, TAGGER_TOKENIZER = "tagger.onnx", "tagger-tokenizer.json"
HELPERS = "vectors.npy", "judge.json", "regressions.json", "vectors-tokenizer.json"
"""A folder with a tagger may have these too."""
VECTORS, JUDGE, REGRESSIONS, VECTORS_TOKENIZER = HELPERS
TAGGER_THRESHOLD = "tagger"
SENSITIVITIES = ("low", "normal", "high")
SCREENED = ("low", "normal")
"""At these, a model with regressions reads only the passages that a cheap screen suspects."""


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    name: str
    kind: str
    digest: str
    thresholds: dict[str, dict[str, float]]
    """For each sensitivity and rule, the score below which the rule reports.

    The rules share one more for what the tagger finds.
    """
    sha256: dict[str, str]
    tags: tuple[str, ...]
    """The tagger's outputs, in order. Empty if there is no tagger."""
    cut_lead: float
    """Added to the log odds that a sentence breaks off, which needs less evidence than a slip."""

    @property
    def label(self) -> str:
        return f"{self.name} {self.digest[:12]}"

    @property
    def vectors_tokenizer(self) -> str:
        return VECTORS_TOKENIZER if VECTORS_TOKENIZER in self.sha256 else TAGGER_TOKENIZER

    @classmethod
    def open(cls, path: Path) -> "ModelFolder":
        """A user's folder is checked at once. The bundled one is checked when it is needed."""
        if not os.path.isdir(path):
            raise ModelError(f"{path}: no such model folder")
        manifest = _manifest(path / MANIFEST)
        described = "".join([manifest["kind"], *manifest["sha256"].values()])
        folder = cls(path, digest=hashlib.sha256(described.encode()).hexdigest(), **manifest)
        for name in folder.sha256 if path != BUNDLED else ():
            folder.read(name)
        return folder

    def read(self, name: str) -> bytes:
        content = _content(self.path / name)
        if hashlib.sha256(content).hexdigest() != self.sha256[name]:
            raise ModelError(
                f"{self.path / name}: the model is corrupt: it fails its checksum in {MANIFEST}"
            )
        return content


def checksums(path: Path, has_tagger: bool = False) -> dict[str, str]:
    names = _files(has_tagger, [name for name in HELPERS if (path / name).exists()])
    return {name: hashlib.sha256(_content(path / name)).hexdigest() for name in names}


def _files(has_tagger: bool, listed: Container[str]) -> tuple[str, ...]:
    helpers = (name for name in HELPERS if name in listed)
    return NETWORK, TOKENIZER, *(TAGGER, TAGGER_TOKENIZER, *helpers) * has_tagger


def _content(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise ModelError(f"{path}: this file of the model is missing")
        return path.read_bytes()
    except OSError as error:
        raise ModelError(f"{path}: cannot read the model: {error.strerror}") from error


def _manifest(path: Path) -> dict[str, Any]:
    try:
        manifest: dict[str, Any] = json.loads(_content(path))
        if (version := manifest.get("format", 1)) not in range(1, FORMAT + 1):
            raise ModelError(
                f"{path}: the model has format {version!r}, "
                f"and this release of coherlint reads formats up to {FORMAT}"
            )
        tags = tuple(map(str, manifest["tagger"]["tags"])) if "tagger" in manifest else ()
        if REGRESSIONS in manifest["sha256"] and VECTORS not in manifest["sha256"]:
            raise KeyError(VECTORS)
        return {
            "tags": tags,
            "cut_lead": float(manifest.get("tagger", {}).get("cut_lead", 0)),
            "name": str(manifest["name"]),
            "kind": str(manifest["kind"]),
            "sha256": {
                name: str(manifest["sha256"][name])
                for name in _files(bool(tags), manifest["sha256"])
            },
            "thresholds": {
                level: {rule: float(limit) for rule, limit in manifest["thresholds"][level].items()}
                for level in SENSITIVITIES
            },
        }
    except KeyError as error:
        raise ModelError(f"{path}: the model is corrupt: {error} is missing") from error
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise ModelError(f"{path}: the model is corrupt: {error}") from error
