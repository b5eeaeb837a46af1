"""The `coherlint-train` command."""

import json
import os
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn, TypeVar

import click

from coherlint import __version__
from coherlint.cli.console import Console
from coherlint.cli.exits import run_command
from coherlint_trainer.runs.files import TrainerError
from coherlint_trainer.runs.migration import GONE_STAGES
from coherlint_trainer.runs.pipeline import run_stages
from coherlint_trainer.runs.progress import say
from coherlint_trainer.runs.recipe import read_recipe

F = TypeVar("F", bound=Callable[..., Any])
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_OUT = click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The run's folder.",
)
_SET = click.option(
    "--set", "changes", multiple=True, metavar="KEY=VALUE", help="Change a value of the recipe."
)
_STAGES = {
    "acceptability": "Train or load the judge of sentences, and measure it on CoLA (paper).",
    "corpus": "Read the text, and split it by source document.",
    "pairs": "Draw pairs of sentences, and label them (default), or of names (names).",
    "parse": "Tag and parse the sentences (paper).",
    "vectors": "Train word vectors (default, ssn).",
    "skeletons": "Train the keep-or-drop tagger (ssn).",
    "synthesise": "Make the faulty samples (paper).",
    "train": "Train, or go on from the checkpoint.",
    "export": "Write the model folder, and check it against the trained model.",
    "calibrate": "Set the thresholds, on held-out text.",
    "report": "Measure the paper's tables (paper, ssn).",
    "control": "Train on permutations alone, and compare with the informed model (paper).",
    "ablate": "Train and measure the ablation (paper).",
}


class _Trainer(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ModuleNotFoundError as error:
            if error.name == "gensim" and sys.version_info >= (3, 14):
                raise TrainerError("`ssn` needs gensim, and so Python 3.13 or older") from error
            raise TrainerError(
                f"{error.name} is not installed: in a checkout, run `pip install '.[train]'`"
            ) from error


@click.group(
    "coherlint-train", cls=_Trainer, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(__version__, message="coherlint-train %(version)s")
def cli() -> None:
    """Train models for coherlint. RECIPE is a built-in recipe's name, or a TOML file."""


def _recipe_options(command: F) -> F:
    data = click.option("--data", type=_FOLDER, help="The folder of corpora.")
    return click.argument("recipe")(_OUT(data(_SET(command))))


@cli.command()
@_recipe_options
def run(recipe: str, out: Path, data: Path | None, changes: tuple[str, ...]) -> None:
    """Run every stage that is not done yet, and leave a model in OUT/model."""
    run_stages(table := read_recipe(recipe), out, data, changes=changes)
    if table.get("kind") == "names":
        say(f"Use it by copying {out / 'model' / 'model.json'} into coherlint/rules/names.")
    else:
        say(f"Use it with: coherlint --model {out / 'model'}")


def _add_stage(name: str, summary: str) -> None:
    @cli.command(name, help=f"Stage: {summary}", hidden=name not in _STAGES)
    @_recipe_options
    def stage(recipe: str, out: Path, data: Path | None, changes: tuple[str, ...]) -> None:
        run_stages(read_recipe(recipe), out, data, name, changes)


for _name, _summary in (dict.fromkeys(GONE_STAGES, "It does nothing any more.") | _STAGES).items():
    _add_stage(_name, _summary)


@cli.command()
@click.argument("docs", type=_FOLDER)
@_OUT
@click.option("--weights", help="Also tune the network, from `bundled` or a folder of weights.")
@_SET
def adapt(docs: Path, out: Path, weights: str | None, changes: tuple[str, ...]) -> None:
    """Fit the bundled model to a folder of your own docs.

    It needs PyTorch only with --weights or --set, which tune the encoder as well.
    """
    from coherlint_trainer.adapting.model import adapt_vectors, copy_bundled
    from coherlint_trainer.adapting.pages import trainable_weights, write_own_docs

    base = trainable_weights(weights) if weights or changes else None
    if base:
        import_module("coherlint_trainer.encoder.training")  # a missing library shows at once
    elif (out / "run.json").exists():
        raise TrainerError(f"{out} holds a trained model: give --weights, or choose another --out")
    write_own_docs(docs, out / "data")
    if base:
        run_stages(read_recipe("adapt", changes) | {"base": base}, out, out / "data")
    else:
        copy_bundled(out / "model")
    print(json.dumps({"vectors": adapt_vectors(out / "model", out / "data", out / "cache")}))
    say(f"Use it with: coherlint --model {out / 'model'}")


@cli.command()
@_OUT
@click.option("--count", default=5, type=click.IntRange(1), help="Samples of each method.")
@click.option("--seed", default=0)
@click.option("--errors", is_flag=True, help="Show the test windows that `report` found misjudged.")
def samples(out: Path, count: int, seed: int, errors: bool) -> None:
    """Show negatives from a run of the paper's methods, with each change marked."""
    from coherlint_trainer.papers.singh.samples import show_samples

    Console().show(show_samples(out, count, seed, errors))


@cli.command()
@click.option("--data", required=True, type=click.Path(file_okay=False, path_type=Path))
@click.option("--sources", type=_FILE, help="Another list of addresses, like the built-in one.")
@click.option("--contact", default="", help="Your email address or URL, for the services to see.")
@click.option("--only", multiple=True, metavar="NAME", help="A file or folder, such as docs/dev.")
@click.option("--accept", multiple=True, metavar="NAME", help="Agree to the terms of this file.")
def download(
    data: Path, sources: Path | None, contact: str, only: tuple[str, ...], accept: tuple[str, ...]
) -> None:
    """Fill a data folder from public sources, and say how to get the rest."""
    from coherlint_trainer.data import download

    download.download(data, sources or download.SOURCES, contact, only, accept)


@cli.command()
@click.argument("model")
@click.option("--data", type=_FOLDER, help="Measure on the sets in DATA/eval.")
@click.option("--only", multiple=True, metavar="SET", help="Only these of the sets in DATA/eval.")
@click.option("--windows", type=_FOLDER, metavar="RUN", help="Classify a paper run's test windows.")
@click.option("--insted-cnn", type=_FILE, help="The pickle of INSteD-CNN's pairs.")
@click.option("--wsj", type=click.Path(exists=True, path_type=Path), help="A pickle or a folder.")
@click.option("--gcdc", type=_FOLDER, help="The folder of GCDC's CSV files.")
def evaluate(model: str, only: tuple[str, ...], **given: Path | None) -> None:
    """Measure MODEL: a model folder, trained weights, `bundled`, or `cosine` for that baseline."""
    from coherlint_trainer.evaluation.command import evaluate_all

    Console().show([json.dumps(evaluate_all(model, only, **given), indent=2)])


@cli.command()
@click.argument("model")
@click.option("--data", type=_FOLDER, help="Use the projects that DATA/docs/train holds out.")
@click.option("--pages", type=click.Path(exists=True, path_type=Path), help="Or use these pages.")
@click.option("--prose", is_flag=True, help="With --data, use its held-out plain prose instead.")
@click.option("--count", default=200, type=click.IntRange(1), help="Faults of each family.")
@click.option("--quick", is_flag=True, help="Leave out high sensitivity.")
def catches(
    model: str, data: Path | None, pages: Path | None, prose: bool, count: int, quick: bool
) -> None:
    """Count the faults that MODEL catches, against its noise.

    MODEL is a model folder, or `bundled`. PAGES is a folder of docs, or a file like docs/train.
    """
    from coherlint_trainer.evaluation.command import measure_catches, measure_prose

    if prose and (pages or not data):
        raise TrainerError("--prose needs --data, and no --pages")
    results = (
        measure_prose(model, data, count)
        if prose and data
        else measure_catches(model, data, pages, count, quick)
    )
    Console().show([json.dumps(results)])


def main() -> NoReturn:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
    run_command(cli)
