"""The stages of a tagger's recipe. Those that need torch import it when they run."""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import TYPE_CHECKING

from coherlint_trainer.calibration import calibrate
from coherlint_trainer.data import split_docs
from coherlint_trainer.files import Row, TrainerError, read_stage, write_stage
from coherlint_trainer.model_files import model_path
from coherlint_trainer.pipeline import Run, follow, tracked
from coherlint_trainer.tagger import corpus
from coherlint_trainer.tagger.corpus import DOCS, Slip
from coherlint_trainer.tagger.recipe import Recipe
from coherlint_trainer.tiny import resolve_base

if TYPE_CHECKING:
    from coherlint_trainer.tagger.training import Corpus

SENTENCES, SLIPS = "sentences.jsonl.gz", "slips.jsonl.gz"
_CHECKS = 200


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
    return {"sentences": counts, "slips": len(slips), "held_out": sorted(held_out)}


def load_corpus(run: Run[Recipe], held_out: bool) -> "Corpus":
    from coherlint_trainer.tagger.training import Corpus

    sentences: dict[str, list[list[str]]] = defaultdict(list)
    for row in read_stage(run.out / SENTENCES, "corpus"):
        if row["held_out"] == held_out:
            sentences[row["source"]] += ([*map(sys.intern, s.split(" "))] for s in row["sentences"])
    rows = read_stage(run.out / SLIPS, "corpus")
    return Corpus(sentences, [Slip(**row) for row in rows if row.pop("held_out") == held_out])


def train(run: Run[Recipe]) -> Row:
    from coherlint_trainer.tagger import training
    from coherlint_trainer.training.loop import LOG

    known, held_out = load_corpus(run, False), load_corpus(run, True)
    base = resolve_base(run.recipe.base, map(" ".join, known.sentences[DOCS]), run.out)
    follow(training.train(run.recipe, base, known, held_out, run.out), "training")
    last: Row = json.loads((run.out / LOG).read_bytes().splitlines()[-1])
    return last


def export(run: Run[Recipe]) -> Row:
    from coherlint_trainer.tagger.export import export

    if not (run.out / "weights").is_dir():
        raise TrainerError(f"{run.out / 'weights'} is missing: run the `train` stage first")
    held_out = load_corpus(run, True)
    checks = [slip.words for slip in held_out.slips[:_CHECKS]] + held_out.sentences[DOCS][:_CHECKS]
    return export(
        run.out / "weights", checks, model_path(run.recipe.partner), run.model, run.recipe.name
    )


STAGES = {"corpus": read_corpus, "train": train, "export": export, "calibrate": calibrate}
