"""A model folder: a network, its tokenizer, perhaps sentence vectors, and model.json."""

import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from coherlint.errors import ModelError

BUNDLED = Path(__file__).parent.parent / "model"
FORMAT = 3
"""Format 2 may have a tagger beside its network, with a judge, vectors and regressions."""
MANIFEST, NETWORK, TOKENIZER = "model.json", "model.onnx", "tokenizer.json"
TAGGER, TAGGER_TOKENIZER = "tagger.onnx", "tagger-tokenizer.json"
HELPERS = "vectors.npy", "judge.json", "regressions.json", "vectors-tokenizer.json"
"""A folder whose model tags words may have these too."""
VECTORS, JUDGE, REGRESSIONS, VECTORS_TOKENIZER = HELPERS
TAGGER_THRESHOLD = "tagger"
TOPIC_COLUMNS = 10
SENSITIVITIES = ("low", "normal", "high")
SCREENED = ("low", "normal")
"""At these, the slower readings are given only to what a cheap screen suspects."""


class TopicWeights(NamedTuple):
    """Log odds of being off topic, for each column of `analysis/topic.py`."""

    sentence: tuple[float, ...]
    paragraph: tuple[float, ...]


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    name: str
    kind: str
    digest: str
    thresholds: dict[str, dict[str, float]]
    """For each sensitivity and rule, the score below which the rule reports.

    The rules share one more for the slips in words.
    """
    sha256: dict[str, str]
    tags: tuple[str, ...]
    """The tags of words, in the order of the outputs. Empty if the model gives none."""
    cut_lead: float
    """Added to the log odds that a sentence breaks off, which needs less evidence than a slip."""
    topic_weights: TopicWeights | None
    published_scores: tuple[float, ...]
    """Evenly spaced quantiles of the scores of published pages, in order. It may be empty."""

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


def checksums(path: Path, with_vectors: bool = False) -> dict[str, str]:
    names = NETWORK, TOKENIZER, *(VECTORS, VECTORS_TOKENIZER) * with_vectors
    return {name: hashlib.sha256(_content(path / name)).hexdigest() for name in names}


def _files(manifest: dict[str, Any]) -> tuple[str, ...]:
    helpers = [name for name in HELPERS if name in manifest["sha256"]]
    if "tagger" in manifest:
        return NETWORK, TOKENIZER, TAGGER, TAGGER_TOKENIZER, *helpers
    vectors = (VECTORS, VECTORS_TOKENIZER) if "encoder" in manifest and helpers else ()
    return NETWORK, TOKENIZER, *vectors


def _topic_weights(manifest: dict[str, Any]) -> TopicWeights | None:
    if "topic" not in manifest or VECTORS not in _files(manifest):
        return None
    weights = [tuple(map(float, manifest["topic"][name])) for name in TopicWeights._fields]
    if any(len(own) != TOPIC_COLUMNS for own in weights):
        raise ValueError(f"topic needs {TOPIC_COLUMNS} weights of each kind")
    return TopicWeights(*weights)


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
        part = "encoder" if manifest["kind"] == "encoder" or "tagger" not in manifest else "tagger"
        has_tags = part in manifest or manifest["kind"] == part
        tags = tuple(map(str, manifest[part]["tags"])) if has_tags else ()
        if REGRESSIONS in manifest["sha256"] and VECTORS not in manifest["sha256"]:
            raise KeyError(VECTORS)
        return {
            "tags": tags,
            "cut_lead": float(manifest.get(part, {}).get("cut_lead", 0)),
            "topic_weights": _topic_weights(manifest),
            "published_scores": tuple(map(float, manifest.get("published_scores", ()))),
            "name": str(manifest["name"]),
            "kind": str(manifest["kind"]),
            "sha256": {name: str(manifest["sha256"][name]) for name in _files(manifest)},
            "thresholds": {
                level: {rule: float(limit) for rule, limit in manifest["thresholds"][level].items()}
                for level in SENSITIVITIES
            },
        }
    except KeyError as error:
        raise ModelError(f"{path}: the model is corrupt: {error} is missing") from error
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise ModelError(f"{path}: the model is corrupt: {error}") from error
