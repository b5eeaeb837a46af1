"""Files that releases wrote or documented. They are never made anew."""

import json
import shutil
from pathlib import Path

import pytest

from coherlint import Linter
from coherlint.analysis.scorer import Scorer
from coherlint.models.folder import ModelFolder
from coherlint.pipeline import Options, check
from coherlint.readers import read
from coherlint_trainer.cli import main
from pages import PASTED

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent


@pytest.mark.parametrize("versions", ["kept", "left out"])
def test_settings_and_a_baseline(project, versions):
    shutil.copytree(HERE / "project", project.root, dirs_exist_ok=True)
    for name, line in (("coherlint.toml", "version = 1"), ("baseline.json", '"version": 1,')):
        text = Path(name).read_text()
        project.write(name, text if versions == "kept" else text.replace(line, ""))
    result = project.run()
    assert (result.status, result.places, result.err) == (0, ["docs/keys.md:11"], "")


def checked_by(model, sensitivity="normal"):
    """With the model's own scores, before they are put on the users' scale."""
    scorer = Scorer(ModelFolder.open(model), None, 1)
    return check(read(PASTED), "a.md", Options(sensitivity=sensitivity, scorer=scorer))


def test_a_model_folder():
    linter = Linter(HERE / "model", cache=False)
    assert linter.model_name == "released d25b01da89bc"
    assert [finding.rule for finding in linter.check(PASTED).findings] == ["garbled", "weak-flow"]
    assert checked_by(HERE / "model").signals.score == pytest.approx(0.1547, abs=0.005)


def test_a_model_folder_of_format_2_lints_with_its_tagger_and_its_judge():
    linter = Linter(HERE / "format-2/model", cache=False, sensitivity="high")
    assert linter.model_name == "released-2 918694f47211"
    scores = [found.score for found in checked_by(HERE / "format-2/model", "high").reported]
    assert scores == pytest.approx([0.006, 0.004, 0.008, 0.006, 0.005], abs=0.0015)


@pytest.mark.parametrize(
    ("folder", "name", "part"), [("", "released", "bert"), ("format-2", "tagger-smoke", "encoder")]
)
def test_a_stopped_run_goes_on_as_an_encoder_with_the_weights_of_its_checkpoint(
    project, folder, name, part
):
    torch = pytest.importorskip("torch")
    from safetensors.torch import load_file

    source = HERE / folder
    out = shutil.copytree(source / "run", project.root / "run")
    project.write("run/model/model.json", "an earlier export")
    result = project.run("run", source / "recipe.toml", "--out", out, command=main)
    assert result.status == 0 and "absolute positions are lost" in result.err
    assert (out / "earlier/model/model.json").read_text() == "an earlier export"
    for kept in "checkpoint.pt", "log.jsonl", "run.json":
        assert (out / "earlier" / kept).read_bytes() == (source / "run" / kept).read_bytes()

    old = torch.load(source / "run/checkpoint.pt")["model"][
        f"{part}.encoder.layer.0.output.dense.weight"
    ]
    base, new = (
        load_file(out / n / "encoder.safetensors")["layers.0.down.weight"]
        for n in ("converted", "weights")
    )
    assert base.equal(old.half()) and 0 < (new - base).abs().max() < 0.02
    steps = [json.loads(line)["steps"] for line in (out / "log.jsonl").read_bytes().splitlines()]
    assert steps == [1, 2, 3, 4, 5, 6]
    linter = Linter(out / "model", cache=False)
    assert linter.model_name.startswith(f"{name} ") and linter.score(PASTED).score > 0
    again = project.run("run", source / "recipe.toml", "--out", out, command=main)
    assert (again.status, again.out) == (0, "")
