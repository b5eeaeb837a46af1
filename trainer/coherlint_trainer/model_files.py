"""Put a model folder together from parts."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path

from coherlint.models import folder
from coherlint_trainer.files import Row, TrainerError, write_json


def model_path(name: str) -> Path:
    """Stored recipes may name `trainer/weights`, where checkouts had the bundled weights."""
    path = Path(name)
    is_moved = path.parts[-2:] == ("trainer", "weights") and not (path / "config.json").exists()
    return folder.BUNDLED if name == "bundled" or is_moved else path


def read_manifest(model: Path) -> Row:
    manifest: Row = json.loads((model / folder.MANIFEST).read_bytes())
    return manifest


def copy_files(source: Path, target: Path, names: Sequence[str]) -> Row:
    """Copy files of a sound model folder, and return its manifest."""
    folder.ModelFolder.open(source)
    target.mkdir(parents=True, exist_ok=True)
    for name in names:
        if not (source / name).is_file():
            raise TrainerError(f"{source}: this model has no {name}")
        shutil.copyfile(source / name, target / name)
    return read_manifest(source)


def describe_tagger(model: Path, manifest: Row, tagger: Row) -> None:
    """Write the manifest of a folder that now holds a tagger too."""
    checked = {"format": folder.FORMAT, "sha256": folder.checksums(model, has_tagger=True)}
    write_json(model / folder.MANIFEST, manifest | checked | {"tagger": tagger})


def drop_helpers(model: Path) -> None:
    for name in folder.HELPERS:
        (model / name).unlink(missing_ok=True)


def add_tagger(source: Path, model: Path, with_regressions: bool) -> None:
    """The regressions suit one network, and so does a judge."""
    wanted = folder.HELPERS if with_regressions else (folder.VECTORS, folder.VECTORS_TOKENIZER)
    helpers = folder.ModelFolder.open(source).sha256.keys() & wanted
    drop_helpers(model)
    tagger = copy_files(source, model, (folder.TAGGER, folder.TAGGER_TOKENIZER, *helpers))["tagger"]
    describe_tagger(model, read_manifest(model), tagger)
