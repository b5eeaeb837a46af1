"""Run a network over many texts as an int8 copy, which on a CPU is several times faster."""

import copy
import tempfile
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path
from random import Random

import numpy as np
import torch
from numpy.typing import NDArray

from coherlint.analysis.scorer import default_threads
from coherlint.models import folder
from coherlint.models.encoding import Encoder
from coherlint.models.runtime import Runtime, open_session
from coherlint_trainer.export import onnx_export
from coherlint_trainer.export.outliers import PROBES, protect_outliers
from coherlint_trainer.papers.singh.lean import LeanClassifier
from coherlint_trainer.papers.singh.lean_graph import classifier_graph
from coherlint_trainer.runs.files import Row

Reader = Callable[[Sequence[str]], NDArray[np.float32]]
"""Gives one row for each text."""
_CHECKS = 100
_BATCH_TOKENS = 200
"""A call costs as much as twenty tokens do, so short texts are read together where they can be."""


def _read(runtime: Runtime, texts: Sequence[str]) -> NDArray[np.float32]:
    return np.array([runtime.run(runtime.encoder.whole(text)) for text in texts])


@torch.no_grad()
def export(network: torch.nn.Module, encoder: Encoder, texts: Sequence[str], out: Path) -> Row:
    """Write a network of one text's ids to `out`, and check it on some of `texts`.

    It keeps every word piece, since a word that is split in a new way looks like a fault.
    """
    network = copy.deepcopy(network).cpu().eval()

    def outputs(some: Sequence[str]) -> list[float]:
        rows = [network(torch.tensor([encoder.whole(text)])) for text in some]
        return torch.cat(rows).flatten().tolist()

    drawn = Random(0).sample(texts, min(PROBES + _CHECKS, len(texts)))
    checks = drawn[-_CHECKS:]
    reference = outputs(checks)
    out.mkdir(parents=True, exist_ok=True)
    if isinstance(network, LeanClassifier):
        peaks = network.peaks(drawn[:PROBES])
        (out / folder.NETWORK).write_bytes(classifier_graph(network.network, network.head, peaks))
    else:
        protect_outliers(network, lambda: outputs(drawn[:PROBES]))
        with tempfile.TemporaryDirectory() as scratch:
            exact = Path(scratch, folder.NETWORK)
            onnx_export.export_module(network, encoder.whole(drawn[0]), exact)
            onnx_export.quantise(exact, out / folder.NETWORK)
    (out / folder.TOKENIZER).write_text(encoder.tokenizer.to_str(), encoding="utf-8")
    return onnx_export.check_agreement(
        reference, _read(Runtime.open(out), checks).flatten().tolist()
    )


def reader(network: torch.nn.Module, encoder: Encoder, texts: Sequence[str]) -> Reader:
    """`texts` are examples of what the copy will read."""
    with tempfile.TemporaryDirectory() as scratch:
        export(network, encoder, texts, Path(scratch))
        session = open_session(Path(scratch, folder.NETWORK).read_bytes())
    most_tokens = _BATCH_TOKENS if isinstance(network, LeanClassifier) else 0

    def run(rows: Sequence[list[int]]) -> NDArray[np.float32]:
        outputs: NDArray[np.float32] = session.run(None, {"input_ids": np.array(rows, np.int64)})[0]
        return outputs

    def read(wanted: Sequence[str]) -> NDArray[np.float32]:
        ids, by_length = {text: encoder.whole(text) for text in wanted}, defaultdict(list)
        for text, own in ids.items():
            by_length[len(own)].append(text)
        batches = [
            alike[at : at + size]
            for length, alike in by_length.items()
            for size in [max(1, most_tokens // length)]
            for at in range(0, len(alike), size)
        ]
        with ThreadPoolExecutor(default_threads()) as pool:
            outputs = pool.map(run, ([ids[text] for text in batch] for batch in batches))
            found = dict(zip(chain(*batches), chain.from_iterable(outputs), strict=True))
        return np.array([found[text] for text in wanted], np.float32)

    return read
