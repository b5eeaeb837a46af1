"""Files that releases wrote or documented. They are never made anew."""

import json
import shutil
from pathlib import Path

import pytest

from coherlint import Linter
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


def test_a_model_folder():
    linter = Linter(HERE / "model", cache=False)
    assert linter.model_name == "released d25b01da89bc"
    assert [finding.rule for finding in linter.check(PASTED).findings] == ["garbled", "weak-flow"]
    assert linter.score(PASTED).score == pytest.approx(0.1547, abs=0.005)


def test_a_stopped_run_goes_on_from_its_recipe_data_and_checkpoint(project):
    pytest.importorskip("torch")
    out = shutil.copytree(HERE / "run", project.root / "run")
    assert project.run("run", HERE / "recipe.toml", "--out", out, command=main).status == 0
    steps = [json.loads(line)["steps"] for line in (out / "log.jsonl").read_bytes().splitlines()]
    assert steps == [1, 2, 3, 4, 5, 6]
    assert Linter(out / "model").model_name.startswith("released ")


def test_a_model_folder_of_format_2_lints_with_its_tagger_and_its_judge():
    linter = Linter(HERE / "format-2/model", cache=False, sensitivity="high")
    assert linter.model_name == "released-2 918694f47211"
    scores = [finding.score for finding in linter.check(PASTED).findings]
    assert scores == pytest.approx([0.006, 0.004, 0.008, 0.006, 0.005], abs=0.0015)


def test_a_stopped_run_of_a_bert_tagger_goes_on_from_its_recipe_data_and_checkpoint(project):
    pytest.importorskip("torch")
    out = shutil.copytree(HERE / "format-2/run", project.root / "run")
    assert project.run("run", HERE / "format-2/recipe.toml", "--out", out, command=main).status == 0
    steps = [json.loads(line)["steps"] for line in (out / "log.jsonl").read_bytes().splitlines()]
    assert steps == [1, 2, 3, 4, 5, 6]
    assert json.loads((out / "model/model.json").read_bytes())["tagger"]["base"].endswith("tiny")
    assert Linter(out / "model", cache=False).score(PASTED).score > 0
