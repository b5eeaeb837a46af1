"""Whole runs of the smoke recipes, and the models that they leave."""

import json
import os
import shutil
import socket
import subprocess
import sys
from itertools import islice
from random import Random

import pytest
import torch
from safetensors.torch import load_file

from coherlint import Linter
from coherlint.models.folder import BUNDLED, ModelFolder
from coherlint_trainer.cli import main
from coherlint_trainer.evaluation.models import open_model
from coherlint_trainer.files import read_rows, write_rows
from coherlint_trainer.paper.classifier import Classifier
from coherlint_trainer.paper.plan import informed_windows
from coherlint_trainer.paper.training import Tuning, fine_tune
from coherlint_trainer.passage.epochs import fresh_epochs
from coherlint_trainer.passage.stages import PAGES, SAMPLES, Synthesis, load_samples
from coherlint_trainer.passage.synthesis import FAMILY_NAMES
from coherlint_trainer.passage.training import train
from coherlint_trainer.pipeline import SAMPLE_DATA, open_run, run_stages
from coherlint_trainer.recipe import RECIPES, build, read_recipe
from coherlint_trainer.training.schedule import Schedule
from pages import PASTED

STORY = ["The dog found a ball.", "It ran to the river.", "The ball fell in.", "The dog swam."]


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    root = tmp_path_factory.mktemp("runs")

    def run(recipe):
        run_stages(read_recipe(recipe), root / recipe, None)
        return root / recipe

    return run


def results(out):
    return json.loads((out / "run.json").read_bytes())["done"]


def same_weights(one, other):
    one, other = (load_file(out / "weights/model.safetensors") for out in (one, other))
    return all(torch.equal(one[name], other[name]) for name in one)


@pytest.mark.parametrize("recipe", ["default-smoke", "smoke", "ssn-smoke"])
def test_each_kind_of_model_loads_in_the_linter(runs, project, recipe):
    model = runs(recipe) / "model"
    project.write("a.md", PASTED)
    file = project.run("score", "--format", "json", "--model", model).files["a.md"]
    assert len(file["windows"]) == 4
    # A tiny model's scores may differ only past the four places that JSON gives.
    assert len({sentence.score for sentence in Linter(model).score(PASTED).sentences}) > 1
    scores = Linter(model).score_documents([STORY[:1], STORY[:2], STORY, STORY * 30, ["🚀"] * 3])
    assert all(0 < score <= 1 for score in scores) and len(set(scores)) >= 4
    assert Linter(model, cache=False).score_documents([STORY]) == scores[2:3]


@pytest.mark.parametrize(("recipe", "rule"), [("smoke", "weak-flow"), ("ssn-smoke", "off-topic")])
def test_the_papers_models_report_what_falls_below_their_threshold(runs, project, recipe, rule):
    model = shutil.copytree(runs(recipe) / "model", project.root / "model")
    manifest = json.loads((model / "model.json").read_bytes())
    manifest["thresholds"]["normal"] = {rule: 1.01}
    (model / "model.json").write_text(json.dumps(manifest))
    assert {finding.rule for finding in Linter(model).check(PASTED).findings} == {rule}


@pytest.mark.parametrize(
    ("recipe", "weights"), [("default-smoke", "weights"), ("smoke", "seed-0/weights")]
)
def test_torch_and_exported_models_score_alike(runs, recipe, weights):
    out = runs(recipe)
    (trained,), (exported,) = (open_model(out / name)([STORY]) for name in (weights, "model"))
    assert exported.overall == pytest.approx(trained.overall, abs=0.02)


def test_the_paper_run_reports_every_table(runs):
    done = results(runs("smoke"))
    assert done["corpus"].keys() == {"wki", "roc", "bkp", "docs"}
    assert done["synthesise"].keys() == {"M1", "M2", "M3", "M4", "M5", "M6", "permutation"}
    assert done["parse"]["PP"] == {"precision": 100, "recall": 100}
    assert done["report"]["seed-1"]["storycloze"]["pairs"] == 3
    assert len(done["ablate"]) == 6
    informed, control = (row["storycloze"] for row in (done["report"]["seed-0"], done["control"]))
    lead = done["control"]["informed_lead"]["storycloze"]["value"]
    assert lead == pytest.approx(informed["value"] - control["value"], abs=0.1)
    assert done["control"]["test"]["by_method"].keys() == {"coherent", "permutation"}


def test_the_errors_shown_are_the_misjudged_test_windows(runs, project):
    out = runs("smoke")
    shown = project.run("samples", "--out", out, "--errors", "--count", "999", command=main).out
    test = [window for window in informed_windows(out) if window.split == "test"]
    accuracy = results(out)["report"]["seed-0"]["test"]["accuracy"]["value"]
    headings = [line for line in shown.splitlines() if line and not line.startswith(" ")]
    assert len(headings) == round(len(test) * (1 - accuracy / 100)) > 0


def test_frozen_layers_keep_their_weights(runs, tmp_path):
    base = runs("smoke") / "seed-0" / "weights"
    plan = Tuning(str(base), epochs=1, batch_size=2, learning_rate=0.01, frozen_layers=1)
    list(fine_tune([(text, at % 2 == 0) for at, text in enumerate(STORY * 2)], plan, 0, tmp_path))
    before, after = (Classifier(path).state_dict() for path in (base, tmp_path / "weights"))
    changed = {name for name in before if not before[name].equal(after[name])}
    assert changed and not any("layer.0." in name or "embeddings" in name for name in changed)


def test_an_int8_recipe_measures_a_copy_that_follows_the_weights(runs, project):
    out = shutil.copytree(runs("smoke"), project.root / "run")
    settings = ["--set", "int8=true", "--set", "seeds=[0]"]
    printed = project.run("report", "smoke", "--out", out, *settings, command=main).out
    assert json.loads(printed.splitlines()[0])["report"]["seed-0"]["storycloze"]["pairs"] == 3
    (trained,), (copy,) = (open_model(out / "seed-0" / n)([STORY]) for n in ("weights", "model"))
    assert copy.overall == pytest.approx(trained.overall, abs=0.02)


def test_nothing_crosses_a_split(runs):
    windows = informed_windows(runs("smoke"))
    homes = {text: w.split for w in windows if not w.method for text in w.sentences}
    assert len(set(homes.values())) == 3
    assert len({(w.document, w.split) for w in windows}) == len({w.document for w in windows})
    assert all(homes.get(text, w.split) == w.split for w in windows for text in w.sentences)


def test_the_ssn_run_reports_networks_and_baselines(runs):
    report = results(runs("ssn-smoke"))["report"]
    assert {
        "ssn-3-sentences",
        "ssna-3-skeletons",
        "bert-euclidean-skeletons",
        "bundled",
    } <= report.keys()
    assert report["bundled"]["sentence_order"]["value"] > 60


def test_samples_marks_each_change(runs, project):
    out = project.run("samples", "--out", runs("smoke"), "--count", "1", command=main).out
    assert out.count("\n\n") == 7 and all("[-" in part for part in out.split("\n\n")[:6])


def test_a_stopped_passage_run_ends_as_an_unbroken_one(runs, tmp_path):
    out = runs("default-smoke")
    schedule = Schedule(5, 1e-3, 600, checkpoint_minutes=0, max_steps=6)
    samples = load_samples(out / SAMPLES)

    def steps(name):
        (tmp_path / name).mkdir(exist_ok=True)
        return train(out / "tiny", samples[:16], schedule, tmp_path / name, 0, (), fresh)

    def fresh(epoch):
        return samples[16 * epoch :][:16]

    assert len(list(steps("whole"))) == 6
    list(islice(steps("broken"), 4))
    assert len(list(steps("broken"))) == 2
    assert same_weights(tmp_path / "whole", tmp_path / "broken")


def test_a_window_checkpoint_that_counts_only_steps_goes_on(runs, tmp_path):
    plan = Tuning(str(runs("smoke") / "tiny"), 3, 2, 1e-3, checkpoint_steps=2)
    examples = [(text, bool(at % 2)) for at, text in enumerate(STORY)]
    list(islice(fine_tune(examples, plan, 0, tmp_path), 3))
    state = torch.load(tmp_path / "checkpoint.pt")
    torch.save({"steps": state.pop("progress")["steps"], **state}, tmp_path / "checkpoint.pt")
    assert len(list(fine_tune(examples, plan, 0, tmp_path))) == 4


def test_a_stopped_window_run_ends_as_an_unbroken_one(runs, tmp_path):
    plan = Tuning(str(runs("smoke") / "tiny"), 3, 2, 1e-3, checkpoint_steps=2)
    examples = [(text, bool(at % 2)) for at, text in enumerate(STORY)]
    list(fine_tune(examples, plan, 0, tmp_path / "whole"))
    list(islice(fine_tune(examples, plan, 0, tmp_path / "broken"), 3))
    assert len(list(fine_tune(examples, plan, 0, tmp_path / "broken"))) == 4
    assert same_weights(tmp_path / "whole", tmp_path / "broken")


def in_two_processes(*arguments):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    launch = ["-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1"]
    command = [sys.executable, *launch, f"--master-port={port}", "-m", "coherlint_trainer"]
    alone = os.environ | {"OMP_NUM_THREADS": "1"}
    run = subprocess.run([*command, *arguments], capture_output=True, text=True, env=alone)
    assert run.returncode == 0, run.stderr
    (line,) = [line for line in run.stdout.splitlines() if line.startswith("{")]
    return json.loads(line)


def test_two_processes_train_the_passage_network_as_two_threads_do(runs, tmp_path, monkeypatch):
    unwanted = shutil.ignore_patterns("*.pt", "log.jsonl", "weights")
    one, two = (shutil.copytree(runs("default-smoke"), tmp_path / n, ignore=unwanted) for n in "12")
    monkeypatch.setattr("coherlint_trainer.passage.training.batches_at_once", lambda: 2)
    run_stages(read_recipe("default-smoke", ["training.max_steps=5"]), one, None, "train")
    in_two_processes("train", "default-smoke", "--out", two, "--set", "training.max_steps=5")
    ours, theirs = ([row["loss"] for row in read_rows(out / "log.jsonl")] for out in (one, two))
    assert len(theirs) == 5 and theirs == pytest.approx(ours, rel=0.01)


def test_a_run_learns_on_fresh_samples_in_each_epoch(project):
    rng, words = Random(0), " ".join(STORY).lower().replace(".", "").split()

    def paragraph():
        return " ".join(f"The {' '.join(rng.choices(words, k=rng.randint(6, 12)))}." for _ in "abc")

    pages = ("\n\n".join(paragraph() for _ in range(9)) for _ in range(40))
    rows = ({"id": str(n), "project": str(n), "markdown": page} for n, page in enumerate(pages))
    write_rows(project.root / "data/docs/train.jsonl.gz", rows)
    only_cuts = [f"synthesis.families.docs.{name}=0" for name in FAMILY_NAMES if name != "cut-off"]
    changes = ["synthesis.samples=60", "synthesis.sources={roc=0,wki=0}", "training.max_steps=60"]
    changes += ["training.validations=60"]
    table = read_recipe("default-smoke", [*only_cuts, *changes, "dropout=0.1"])
    for stage in "corpus", "synthesise", "train":
        run_stages(table, out := project.root / "run", project.root / "data", stage)
    log = [*read_rows(out / "log.jsonl")]
    caught = [row["validation"]["faults_caught"] for row in log if "validation" in row]
    assert log[-1]["epoch"] > 2 and caught[0] < 0.3 and caught[-1] > 0.7
    plan = build(Synthesis, table["synthesis"])
    with (
        fresh_epochs(out / PAGES, plan, 0, ahead=False) as here,
        fresh_epochs(out / PAGES, plan, 0, ahead=True) as ahead,
    ):
        assert here(1) == ahead(1) != here(2)


def test_two_processes_train_one_model(runs, tmp_path):
    out = shutil.copytree(runs("smoke"), tmp_path / "run", ignore=shutil.ignore_patterns("seed-*"))
    printed = in_two_processes("train", "smoke", "--out", out, "--set", "seeds=[0]")
    assert printed["train"]["processes"] == 2
    before, after = (
        load_file(out / name / "model.safetensors") for name in ("tiny", "seed-0/weights")
    )
    name = "encoder.layer.0.output.dense.weight"
    assert 0 < (after[f"bert.{name}"] - before[name]).abs().max() < 0.1


def test_a_network_learns_the_answers_of_its_teacher(runs, tmp_path, monkeypatch):
    """The labels' own loss is taken away, so only the teacher can bring the two together."""
    out = runs("default-smoke")
    samples, teacher = load_samples(out / SAMPLES)[:20], out / "weights"
    monkeypatch.setattr("coherlint_trainer.passage.training.total_loss", lambda *_: 0)
    schedule = Schedule(5, 2e-3, 1200, max_steps=40)
    list(train(out / "tiny", samples, schedule, tmp_path, 0, teacher=teacher))
    first, *_, last = (row["loss"] for row in read_rows(tmp_path / "log.jsonl"))
    assert 0 < last < first / 5


@pytest.mark.parametrize("recipe", ["default-smoke", "tagger-smoke"])
def test_two_processes_train_a_teacher_and_then_its_student(recipe, tmp_path):
    changes = [
        f"teacher.base={read_recipe(recipe)['base']}",
        "teacher.learning_rate=0.01",
        "training.max_steps=3",
    ]
    for stage in ("corpus", "synthesise")[: 1 + (recipe == "default-smoke")]:
        run_stages(read_recipe(recipe, changes), tmp_path, None, stage)
    in_two_processes("train", recipe, "--out", tmp_path, *(f"--set={c}" for c in changes))
    teacher, student = ([*read_rows(out / "log.jsonl")] for out in (tmp_path / "teacher", tmp_path))
    assert len(teacher) == len(student) == 3
    assert student[0]["loss"] > teacher[0]["loss"] + 0.01  # they start alike, and it has two losses


@pytest.mark.parametrize("path", sorted(RECIPES.glob("*.toml")), ids=lambda path: path.stem)
def test_every_built_in_recipe_opens(path, tmp_path):
    run, module = open_run(read_recipe(path.stem), tmp_path, None)
    assert isinstance(run.recipe, module.Recipe)


def test_adapt_tunes_and_calibrates_on_a_folder_of_pages(runs, project):
    for row in read_rows(SAMPLE_DATA / "docs/train.jsonl"):
        project.write(f"docs/{row['id']}", row["markdown"])
    quick = ["training.max_steps=2", "synthesis.samples=50", "synthesis.held_out_samples=30"]
    weights = runs("default-smoke") / "weights"
    result = project.run(
        "adapt",
        "docs",
        "--out",
        "tuned",
        "--weights",
        weights,
        *(f"--set={s}" for s in quick),
        command=main,
    )
    assert result.status == 0, result.err
    assert results(project.root / "tuned")["calibrate"]["words"] > 50
    assert Linter("tuned/model").model_name.startswith("adapted ")
    bundled = ModelFolder.open(BUNDLED).thresholds
    for level, limits in ModelFolder.open(project.root / "tuned/model").thresholds.items():
        assert limits["off-topic"] <= bundled[level]["off-topic"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "smok"], "did you mean 'smoke'"),
        (["run", "default"], "needs --data"),
        (["run", "default-smoke", "--set", "training.minuts=1"], "did you mean 'minutes'"),
        (
            ["run", "default-smoke", "--set", "training.minutes=soon"],
            "recipe.training.minutes must be a number",
        ),
        (["train", "default-smoke"], "run the `synthesise` stage first"),
        (["vectors", "default-smoke"], "has no stage `vectors`"),
        (["run", "default-smoke", "--data", "data"], "train.jsonl:2: `markdown` must be a str"),
        (["run", "default-smoke", "--set", "base=./no/such/folder"], "cannot load the model"),
    ],
)
def test_mistakes_are_one_line(project, arguments, cause):
    project.write("data/docs/train.jsonl", '\n{"id": "a", "project": "b"}\n')
    result = project.run(*arguments, "--out", "out", command=main)
    assert result.status == 2 and cause in result.err.splitlines()[-1]


def test_a_folder_is_not_reused_for_another_recipe(runs, project):
    result = project.run("run", "ssn-smoke", "--out", runs("default-smoke"), command=main)
    assert result.status == 2 and "another recipe" in result.err


def test_a_checkpoint_goes_on_only_under_its_own_recipe(runs, project):
    out = shutil.copytree(runs("default-smoke"), project.root / "run")

    def stage(name, change):
        return project.run(name, "default-smoke", "--out", out, "--set", change, command=main)

    assert "another `training`" in stage("train", "training.learning_rate=0.1").err
    assert json.loads(stage("train", "training.max_steps=41").out)["train"]["steps"] == 41
    assert stage("synthesise", "seed=1").status == 0
    assert "another `seed`" in stage("train", "seed=1").err


def test_a_model_records_every_run_of_its_chain(runs, project):
    changes = [f"base={runs('default-smoke') / 'weights'}", "seed=1", "training.max_steps=2"]
    run_stages(read_recipe("default-smoke", changes), project.root / "next", None)
    chain = json.loads((project.root / "next/model/model.json").read_bytes())["runs"]
    assert [(run["steps"], run["recipe"]["seed"]) for run in chain] == [(40, 0), (2, 1)]
    assert [run["recipe"].get("base") for run in chain] == ["tiny", None]
