import json
import os
import shutil
import subprocess
import sys
from functools import partial

import pytest

from coherlint.models.folder import BUNDLED, checksums
from pages import SLIPPED


def _edit_manifest(model, **changes):
    manifest = json.loads((model / "model.json").read_bytes())
    (model / "model.json").write_text(json.dumps(manifest | changes))


def _unreadable(name, model):
    (model / name).write_bytes(b"not a network")
    _edit_manifest(model, sha256=checksums(model, with_vectors=True))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (shutil.rmtree, "no such model folder"),
        (lambda model: (model / "tokenizer.json").unlink(), "is missing"),
        (lambda model: (model / "model.onnx").write_bytes(b"cut"), "corrupt"),
        (lambda model: (model / "vectors.npy").write_bytes(b"cut"), "corrupt"),
        (lambda model: (model / "model.json").write_text("[1"), "corrupt"),
        (lambda model: _edit_manifest(model, thresholds=[]), "corrupt"),
        (lambda model: _edit_manifest(model, format=99), "format 99"),
        (lambda model: _edit_manifest(model, kind="oracle"), "kind 'oracle'"),
        *(
            (partial(_unreadable, name), "cannot be run")
            for name in ("model.onnx", "tokenizer.json")
        ),
    ],
)
def test_a_bad_model_is_one_line_and_exit_2(project, damage, cause):
    project.write("a.md", SLIPPED)
    project.write("b.md", SLIPPED)
    damage(shutil.copytree(BUNDLED, project.root / ".model"))
    result = project.run("--model", ".model")
    assert (result.status, result.out) == (2, "")
    assert len(result.err.splitlines()) == 1 and cause in result.err


def test_the_bundled_model_is_within_its_size():
    assert sum(file.stat().st_size for file in BUNDLED.iterdir()) <= 40_000_000


def test_telemetry_is_off_before_onnxruntime_is_imported():
    script = (
        "import os, sys, coherlint; sys.addaudithook(lambda event, given: event == 'import' and "
        "given[0] == 'onnxruntime' and print(os.environ['ORT_DISABLE_TELEMETRY'], flush=True) "
        "is None and os._exit(0)); coherlint.Linter(cache=False).score('It runs. It stops.')"
    )
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "0"}
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, env=environment)
    assert run.stdout.split() == [b"1"]
