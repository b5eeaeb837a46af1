"""The stages of a tagger's recipe. Those that need torch import it when they run."""

import json
import shutil
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path

from coherlint.models import folder
from coherlint_trainer.calibration import calibrate
from coherlint_trainer.data import split_docs
from coherlint_trainer.files import Row, TrainerError, read_stage, write_stage
from coherlint_trainer.model_files import (
    copy_files,
    describe_tagger,
    drop_helpers,
    model_path,
)
from coherlint_trainer.pipeline import Run, follow, run_stages, tracked
from coherlint_trainer.recipe import read_recipe
from coherlint_trainer.tagger import corpus
from coherlint_trainer.tagger.corpus import DOCS, Corpus, Slip
from coherlint_trainer.tagger.pairs import LabelledPair
from coherlint_trainer.tagger.recipe import Recipe
from coherlint_trainer.tiny import resolve_base
from coherlint_trainer.training.teacher import TEACHER

SENTENCES, SLIPS, PAIRS = "sentences.jsonl.gz", "slips.jsonl.gz", "pairs.jsonl.gz"


def read_corpus(run: Run[Recipe]) -> Row:
    plan, pages = run.recipe.synthesis, split_docs(run.data, run.recipe.calibration.held_out_share)
    held_out = {row["project"] for row, is_held_out in pages if is_held_out}
    slips = [(project in held_out, slip) for project, slip in corpus.real_slips(run.data)]
    write_stage(run.out / SLIPS, ({"held_out": held, **slip._asdict()} for held, slip in slips))
    # A slip that was repaired after the pages were collected still stands in them.
    seen = {" ".join(slip.words) for _, slip in slips}
    counts: Counter[str] = Counter()

    def rows() -> Iterator[Row]:
        with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
            read = pool.map(corpus.docs_sentences, [row for row, _ in pages], chunksize=20)
            for (_, held), sentences in zip(
                pages, tracked(read, "reading", len(pages)), strict=True
            ):
                yield row(DOCS, held, sentences)
        for source in sorted(plan.used_sources.keys() - {DOCS}):
            yield row(
                source, False, [*corpus.general_sentences(run.data, source, plan.general_sentences)]
            )

    def row(source: str, held: bool, sentences: list[str]) -> Row:
        new = [sentence for sentence in dict.fromkeys(sentences) if sentence not in seen]
        seen.update(new)
        counts["held out" if held else source] += len(new)
        return {"source": source, "held_out": held, "sentences": new}

    write_stage(run.out / SENTENCES, rows())
    record = {"sentences": counts, "slips": len(slips), "pairs": _label_pairs(run)}
    return record | {"held_out": sorted(held_out)}


def load_corpus(run: Run[Recipe], held_out: bool) -> Corpus:
    sentences: dict[str, list[list[str]]] = defaultdict(list)
    for row in read_stage(run.out / SENTENCES, "corpus"):
        if row["held_out"] == held_out:
            sentences[row["source"]] += ([*map(sys.intern, s.split(" "))] for s in row["sentences"])
    rows = read_stage(run.out / SLIPS, "corpus")
    slips = [Slip(**row) for row in rows if row.pop("held_out") == held_out]
    rows = read_stage(run.out / PAIRS, "corpus") if (run.out / PAIRS).exists() else iter(())
    pairs = [LabelledPair(**row) for row in rows if row.pop("held_out") == held_out]
    return Corpus(sentences, slips, pairs)


def _label_pairs(run: Run[Recipe]) -> int:
    """The pretrained base labels them, even when the run goes on from trained weights."""
    from coherlint_trainer.tagger.network import Tagger, load_tagger
    from coherlint_trainer.tagger.pair_training import draw_pairs, label

    teacher, runs = load_tagger(_base(run, run.recipe))
    teacher = Tagger(teacher.base) if runs else teacher
    drawn = draw_pairs(run.data, run.recipe) if teacher.pair_head else ()
    rows = [
        {"held_out": bool(held_out), **pair._asdict()}
        for held_out, pairs in enumerate(drawn)
        for pair in label(teacher, pairs)
    ]
    write_stage(run.out / PAIRS, rows)
    return len(rows)


def _base(run: Run[Recipe], recipe: Recipe) -> str:
    texts = (text for row in read_stage(run.out / SENTENCES, "corpus") for text in row["sentences"])
    return resolve_base(recipe.base, texts, run.out)


def train(run: Run[Recipe]) -> Row:
    from coherlint_trainer.hardware import processes, wait_for_all
    from coherlint_trainer.tagger import training
    from coherlint_trainer.training.loop import LOG

    known, held_out = load_corpus(run, False), load_corpus(run, True)

    def fit(recipe: Recipe, out: Path, teacher: Path | None) -> None:
        shares = training.train(recipe, _base(run, recipe), known, held_out, out, teacher)
        follow(shares, f"training {recipe.base}")
        wait_for_all()

    plan = run.recipe.teacher
    teacher = run.out / TEACHER / "weights" if plan.base else None
    if teacher:
        schedule = plan.schedule(run.recipe.training)
        fit(replace(run.recipe, base=plan.base, training=schedule), teacher.parent, None)
    fit(run.recipe, run.out, teacher)
    if processes()[0]:
        return {}
    last: Row = json.loads((run.out / LOG).read_bytes().splitlines()[-1])
    return last


def vectors(run: Run[Recipe]) -> Row:
    import numpy as np

    from coherlint_trainer.tagger.network import load_tagger
    from coherlint_trainer.tagger.vectors import train_vectors

    if not run.recipe.vectors.steps:
        return {}
    tagger, _ = load_tagger(run.recipe.vectors.base or str(_made(run, "weights", "train")))
    more = {
        source: [s.split(" ") for s in corpus.general_sentences(run.data, source, most)]
        for source, most in run.recipe.vectors.sentences.items()
        if most
    }
    by_source = {**load_corpus(run, False).sentences, **more}
    sentences = [words for some in by_source.values() for words in some]
    table = train_vectors(tagger, sentences, run.recipe.vectors, run.recipe.seed)
    np.save(run.out / folder.VECTORS, table)
    tagger.tokenizer.save(str(run.out / folder.VECTORS_TOKENIZER), pretty=False)
    return {"sentences": len(sentences)}


def train_partner(run: Run[Recipe]) -> Row:
    if run.recipe.partner_recipe:
        table = read_recipe(run.recipe.partner_recipe) | {"tagger": ""}
        run_stages(table, run.out / "partner", run.given_data)
    return {"network": folder.ModelFolder.open(_partner(run)).label}


def export(run: Run[Recipe]) -> Row:
    from coherlint_trainer.tagger.export import export

    weights = _made(run, "weights", "train")
    manifest = copy_files(_partner(run), run.model, (folder.NETWORK, folder.TOKENIZER))
    drop_helpers(run.model)
    for name, source in _helpers(run).items():
        shutil.copyfile(source, run.model / name)
    tagger = export(weights, load_corpus(run, True), run.model)
    describe_tagger(run.model, manifest | {"name": run.recipe.name}, tagger)
    return {name: tagger[name] for name in ("quantisation", "screens")}


def _helpers(run: Run[Recipe]) -> dict[str, Path]:
    """The run's own vectors, or else the partner's with the regressions that suit them."""
    if run.recipe.vectors.steps:
        _made(run, folder.VECTORS, "vectors")
        files = {name: run.out / name for name in (folder.VECTORS, folder.VECTORS_TOKENIZER)}
    else:
        partner = folder.ModelFolder.open(_partner(run))
        files = {name: partner.path / name for name in (folder.VECTORS, folder.REGRESSIONS)}
        files[folder.VECTORS_TOKENIZER] = partner.path / partner.vectors_tokenizer
    return {name: path for name, path in files.items() if path.exists()}


def _partner(run: Run[Recipe]) -> Path:
    is_own = run.recipe.partner_recipe
    return _made(run, "partner/model", "partner") if is_own else model_path(run.recipe.partner)


def _made(run: Run[Recipe], name: str, stage: str) -> Path:
    if not (run.out / name).exists():
        raise TrainerError(f"{run.out / name} is missing: run the `{stage}` stage first")
    return run.out / name


STAGES = {
    "corpus": read_corpus,
    "train": train,
    "vectors": vectors,
    "partner": train_partner,
    "export": export,
    "calibrate": calibrate,
}
