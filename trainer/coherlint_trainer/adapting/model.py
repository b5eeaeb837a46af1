"""Give a model vectors that know a team's pages, and keep it as quiet on them as it was."""

import shutil
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from coherlint.models.adapters.base import logit
from coherlint.models.folder import BUNDLED, MANIFEST, VECTORS, VECTORS_TOKENIZER, ModelFolder
from coherlint.models.parts import ModelParts
from coherlint_trainer.adapting.topic import adapted_weights
from coherlint_trainer.adapting.vectors import tuned_table
from coherlint_trainer.data.faults.pages import read_row
from coherlint_trainer.data.folder import data_file
from coherlint_trainer.encoder.topic import TopicExamples, planted_pages, topic_examples
from coherlint_trainer.export.model_files import describe_encoder, read_manifest
from coherlint_trainer.runs.files import Row, TrainerError, read_rows
from coherlint_trainer.runs.progress import tracked

_FAULTS = 100
"""Pasted sentences for each group of pages."""


def copy_bundled(model: Path) -> None:
    model.mkdir(parents=True, exist_ok=True)
    for name in ModelFolder.open(BUNDLED).sha256:
        shutil.copyfile(BUNDLED / name, model / name)
    describe_encoder(model, read_manifest(BUNDLED) | {"name": "adapted"})


def adapt_vectors(model: Path, data: Path, cache: Path) -> Row:
    """They start from the bundled ones, so to run this twice is the same as to run it once.

    The `topic` weights are fitted by cross-validation: each group of pages is scored with vectors
    that were tuned on the other groups, as a new page would be.
    """
    if (manifest := read_manifest(model))["kind"] != "encoder":
        raise TrainerError(f"{model / MANIFEST} is from an earlier release: choose another --out")
    vectors, bundled = ModelParts(ModelFolder.open(BUNDLED)).vectors, np.load(BUNDLED / VECTORS)
    groups: dict[str, list[Row]] = defaultdict(list)
    sentences: list[tuple[str, list[int]]] = []
    for row in tracked([*read_rows(data_file(data, "docs/train"))], "reading"):
        groups[group := row["project"]].append(row)
        blocks = (b for section in read_row(row).english_sections for b in section.english_blocks)
        sentences += [(group, vectors.topic_pieces(s.text)) for b in blocks for s in b.sentences]

    def write(table: NDArray[np.int8], changes: Row) -> None:
        np.save(model / VECTORS, table)
        describe_encoder(model, manifest | changes)

    shutil.copyfile(BUNDLED / VECTORS_TOKENIZER, model / VECTORS_TOKENIZER)
    before, after = list[dict[str, TopicExamples]](), list[dict[str, TopicExamples]]()
    for group, rows in groups.items():
        pages = planted_pages(rows, ["pasted"], _FAULTS)
        tuned = tuned_table(bundled, [pieces for own, pieces in sentences if own != group])
        for table, examples in (bundled, before), (tuned, after):
            write(table, {})
            examples.append(topic_examples(model, pages, cache))
    known = manifest.get("adapted", {}).get("from") or manifest["topic"]
    limit = -logit(manifest["thresholds"]["normal"]["off-topic"])
    weights = {
        kind: adapted_weights(own, _joined(before, kind), _joined(after, kind), limit)
        for kind, own in known.items()
    }
    record = {"sentences": len(sentences), "faults": int(_joined(after, "sentence").is_fault.sum())}
    table = tuned_table(bundled, [pieces for _, pieces in sentences])
    write(table, {"topic": weights, "adapted": record | {"from": known}})
    return record


def _joined(groups: Sequence[dict[str, TopicExamples]], kind: str) -> TopicExamples:
    return TopicExamples(*map(np.concatenate, zip(*(own[kind] for own in groups), strict=True)))
