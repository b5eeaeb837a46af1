"""The stages of a passage recipe. Those that need torch import it when they run."""

import json
from collections import Counter
from dataclasses import asdict, dataclass, field
from itertools import islice
from pathlib import Path

from coherlint.errors import unknown
from coherlint.models.folder import MANIFEST, NETWORK, TOKENIZER, ModelFolder
from coherlint_trainer.calibration import Calibration, calibrate
from coherlint_trainer.files import (
    VERSIONS,
    Row,
    TrainerError,
    check_format,
    read_stage,
    write_json,
    write_stage,
)
from coherlint_trainer.model_files import add_tagger, model_path, read_manifest
from coherlint_trainer.passage import corpus, synthesis
from coherlint_trainer.passage.epochs import fresh_epochs
from coherlint_trainer.pipeline import Run, follow, tracked
from coherlint_trainer.tiny import resolve_base
from coherlint_trainer.training.schedule import Schedule
from coherlint_trainer.training.teacher import TEACHER, Teacher

PAGES, SAMPLES, CHECKS = "corpus.jsonl.gz", "samples.jsonl.gz", "held-out.jsonl.gz"
RUNS = "runs.json"
_CHAINED_KEYS = ("seed", "dropout", "synthesis", "training", "teacher")
_SAMPLE_KEYS = ("lines", "labels", "intact", "source", "families", "twin", "joins")


@dataclass(frozen=True)
class Synthesis:
    samples: int
    sources: dict[str, float]
    families: dict[str, dict[str, float]]
    held_out_samples: int = 116
    twins: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        for group in sorted({corpus.DOCS, "general", *self.families}):
            weights = self.families.get(group, {})
            for name in sorted(weights.keys() - set(synthesis.FAMILY_NAMES)):
                raise TrainerError(f"recipe: {unknown('family', name, synthesis.FAMILY_NAMES)}")
            if not any(weights.values()):
                raise TrainerError(f"recipe: synthesis.families.{group} needs a weight above 0")
        if not self.sources.get(corpus.DOCS) or not self.samples:
            raise TrainerError("recipe: synthesis.samples and sources.docs must be above 0")

    @property
    def used_sources(self) -> dict[str, float]:
        return {source: weight for source, weight in self.sources.items() if weight}


@dataclass(frozen=True)
class Recipe:
    name: str
    base: str
    calibration: Calibration
    synthesis: Synthesis
    training: Schedule
    seed: int = 0
    dropout: float = 0.0
    """For a run so long that the same text comes many times."""
    tagger: str = ""
    """A model folder, or `bundled`, whose tagger the new model takes over."""
    keeps_judge: bool = False
    """Whether it takes over the regressions and any judge too, which suit only a light tuning."""
    teacher: Teacher = field(default_factory=Teacher)


def read_corpus(run: Run[Recipe]) -> Row:
    sources, share = run.recipe.synthesis.used_sources, run.recipe.calibration.held_out_share
    pages = list(tracked(corpus.collect(run.data, sources, share), "reading"))
    corpus.save_pages(run.out / PAGES, pages)
    held_out = {page.project for page in pages if page.held_out and page.source == corpus.DOCS}
    return {"pages": Counter(page.source for page in pages), "held_out": sorted(held_out)}


def synthesise(run: Run[Recipe]) -> Row:
    pages, plan = corpus.load_pages(run.out / PAGES), run.recipe.synthesis

    def draw(held_out: bool, sources: dict[str, float], count: int) -> list[synthesis.Sample]:
        chosen = [page for page in pages if page.held_out == held_out]
        stream = synthesis.synthesise(chosen, sources, plan.families, run.recipe.seed, plan.twins)
        return list(tracked(islice(stream, count), "planting faults", count))

    samples = draw(False, plan.used_sources, plan.samples)
    checks = draw(True, {corpus.DOCS: 1}, plan.held_out_samples)
    write_stage(run.out / SAMPLES, map(_row, samples))
    write_stage(run.out / CHECKS, map(_row, checks))
    return {"faults": Counter(family for sample in samples for family in sample.families)}


def train(run: Run[Recipe]) -> Row:
    from coherlint_trainer.hardware import best_device, processes, wait_for_all
    from coherlint_trainer.passage import training

    samples, recipe = load_samples(run.out / SAMPLES), run.recipe
    checks, ahead = load_samples(run.out / CHECKS), best_device().type == "cuda"

    def fit(name: str, schedule: Schedule, out: Path, teacher: Path | None) -> str:
        base = resolve_base(name, (line for s in samples for line in s.lines), run.out)
        if (model_path(base) / MANIFEST).is_file():
            base = str(_restored(model_path(base), out))
        with fresh_epochs(run.out / PAGES, recipe.synthesis, recipe.seed, ahead) as fresh:
            settings = schedule, out, recipe.seed, checks, fresh, recipe.dropout, teacher
            follow(training.train(base, samples, *settings), f"training {name}")
        wait_for_all()
        return base

    teacher = run.out / TEACHER / "weights" if recipe.teacher.base else None
    if teacher:
        fit(recipe.teacher.base, recipe.teacher.schedule(recipe.training), teacher.parent, None)
    base = fit(recipe.base, recipe.training, run.out, teacher)
    if processes()[0]:
        return {}
    plan = {name: value for name, value in asdict(recipe).items() if name in _CHAINED_KEYS}
    earlier = _runs(Path(base))
    plan |= {} if earlier else {"base": Path(recipe.base).name if Path(base).is_dir() else base}
    chain = [*earlier, _trained(run) | {"recipe": plan}]
    write_json(run.out / "weights" / RUNS, {"format": VERSIONS["chain"], "runs": chain})
    return _trained(run)


def export(run: Run[Recipe]) -> Row:
    from coherlint_trainer.passage.export import export

    record = {"training": _trained(run), "runs": _runs(run.out / "weights")}
    checks = load_samples(run.out / CHECKS)
    agreement = export(run.out / "weights", checks, run.model, run.recipe.name, record)
    if run.recipe.tagger:
        add_tagger(model_path(run.recipe.tagger), run.model, run.recipe.keeps_judge)
    return agreement


def load_samples(path: Path) -> list[synthesis.Sample]:
    rows = read_stage(path, "synthesise")
    return [synthesis.Sample(*(row[key] for key in _SAMPLE_KEYS if key in row)) for row in rows]


def _restored(model: Path, out: Path) -> Path:
    """Trainable weights from a model folder. Each process writes a copy of its own."""
    from transformers import PreTrainedTokenizerFast

    from coherlint_trainer.hardware import processes
    from coherlint_trainer.passage.albert_graph import load_albert

    weights = out / f"base-{processes()[0]}"
    load_albert(ModelFolder.open(model).read(NETWORK)).save_pretrained(weights)
    PreTrainedTokenizerFast(tokenizer_file=str(model / TOKENIZER)).save_pretrained(weights)
    runs = read_manifest(model).get("runs", [])
    write_json(weights / RUNS, {"format": VERSIONS["chain"], "runs": runs})
    return weights


def _row(sample: synthesis.Sample) -> Row:
    return dict(zip(_SAMPLE_KEYS, sample, strict=True))


def _runs(weights: Path) -> list[Row]:
    """The runs that made these weights, each of which began where the one before ended."""
    if not (path := weights / RUNS).is_file():
        return []
    chain = json.loads(path.read_bytes())
    check_format(path, "chain", chain["format"])
    return list(chain["runs"])


def _trained(run: Run[Recipe]) -> Row:
    if not (run.out / "weights").is_dir():
        raise TrainerError(f"{run.out / 'weights'} is missing: run the `train` stage first")
    last = json.loads((run.out / "log.jsonl").read_bytes().splitlines()[-1])
    counts = {name: last[name] for name in ("steps", "passages", "tokens")}
    return {"minutes": round(last["seconds"] / 60, 1), **counts}


STAGES = {
    "corpus": read_corpus,
    "synthesise": synthesise,
    "train": train,
    "export": export,
    "calibrate": calibrate,
}
