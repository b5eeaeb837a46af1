"""See which families of faults earn their place, by training a small model without each group.

    coherlint-train corpus default --out DIR --data DATA
    python benchmarks/families.py DIR

Every model takes the same number of steps, and meets the same faults in held-out text. A figure is
the share of pairs, in percent, in which a planted sentence scores below a sound one (AUROC).
"""

import argparse
import json
import tempfile
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from pathlib import Path

import torch
from sklearn.metrics import roc_auc_score

from coherlint.models.classes import CLASSES, SOUND
from coherlint_trainer.evaluation.models import EMBEDDINGS
from coherlint_trainer.hardware import mixed_precision
from coherlint_trainer.passage import network
from coherlint_trainer.passage.corpus import DOCS, Page, load_pages
from coherlint_trainer.passage.stages import PAGES, Synthesis
from coherlint_trainer.passage.synthesis import Sample, synthesise
from coherlint_trainer.passage.training import train
from coherlint_trainer.recipe import build, read_recipe
from coherlint_trainer.training.schedule import Schedule

GROUPS = [
    ("pasted", "stray"),
    ("lookalike", "kindred", "recast"),
    ("shuffled", "backwards", "excerpted"),
    ("spliced", "remnant"),
    ("words-mixed", "words-lost"),
]
MEASURED = [
    *((DOCS, name) for name in ("pasted", "stray", "shuffled", "spliced", "words-lost", "cut-off")),
    ("wki", "kindred"),
]
_SAMPLES_A_STEP, _BATCH = 8, 16


def draw(
    pages: Sequence[Page], plan: Synthesis, without: Collection[str], seed: int
) -> Iterator[Sample]:
    families = {
        source: {name: weight for name, weight in weights.items() if name not in without}
        for source, weights in plan.families.items()
    }
    return synthesise(pages, plan.used_sources, families, seed, plan.twins)


@torch.no_grad()
def aurocs(weights: Path, trials: dict[str, list[Sample]]) -> dict[str, float]:
    model, tokenizer = network.load_network(weights)
    encoder, found = network.encoder_of(tokenizer), {}
    for family, samples in trials.items():
        scores = []
        for at in range(0, len(samples), _BATCH):
            batch = [encoder.passage(sample.lines) for sample in samples[at : at + _BATCH]]
            with mixed_precision(model.device):
                sentences = network.token_logits(model, batch)
            scores += [
                network.pooled(tokens)[: len(CLASSES)].softmax(0)[SOUND].item()
                for tokens in sentences
            ]
        sound = [label == SOUND for sample in samples for label in sample.labels]
        found[family] = round(100 * roc_auc_score(sound, scores), 1)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("--base", default=EMBEDDINGS)
    parser.add_argument("--steps", type=int, default=300)
    parser.add_argument("--passages", type=int, default=200, help="for each measured family")
    arguments = parser.parse_args()
    plan = build(Synthesis, read_recipe("default")["synthesis"])
    pages = load_pages(arguments.run / PAGES)
    seen, held_out = ([p for p in pages if p.held_out == side] for side in (False, True))
    trials = {}
    for source, family in MEASURED:
        stream = synthesise(held_out, {source: 1}, {source: {family: 1}}, 0)
        planted = islice((sample for sample in stream if sample.families), arguments.passages)
        trials[family] = sorted(planted, key=lambda sample: sum(map(len, sample.lines)))
    schedule = Schedule(60, 2e-4, 1200, checkpoint_minutes=60, max_steps=arguments.steps)
    # The second seed shows how far two runs differ by chance.
    for without, seed in [((), 0), ((), 1), *((group, 0) for group in GROUPS)]:
        samples = list(islice(draw(seen, plan, without, seed), _SAMPLES_A_STEP * arguments.steps))
        with tempfile.TemporaryDirectory() as folder:
            list(train(arguments.base, samples, schedule, Path(folder), seed))
            found = aurocs(Path(folder, "weights"), trials)
        print(json.dumps({"without": without, "seed": seed, "auroc": found}), flush=True)


if __name__ == "__main__":
    main()
