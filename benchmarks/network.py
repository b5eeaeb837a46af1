"""Set each bundled network's speed on one core beside that of its bare int8 matrix products.

    python benchmarks/network.py DATA/docs/dev.jsonl.xz

The bare products have the shapes of the network's, for the same texts and all of its layers.
"""

import argparse
import json
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from random import Random

import numpy as np
import onnx
import onnx.parser
from tokenizers import Tokenizer

from coherlint.models.adapters.base import Request
from coherlint.models.adapters.passage import PassageAdapter
from coherlint.models.folder import BUNDLED, TAGGER_TOKENIZER, ModelFolder
from coherlint.models.parts import ModelParts
from coherlint.models.passages import cores, passage_around, section_units
from coherlint.models.runtime import open_session
from coherlint.models.tagger_text import WordEncoder
from coherlint.readers import read
from coherlint_trainer.files import read_rows
from coherlint_trainer.tagger.corpus import sentence_words


def bare_products(width: int, layers: int, shared: bool) -> Callable[[int], None]:
    """Runs them for a number of tokens. With `shared`, all layers have the same weights."""
    shapes = [(width, width)] * 4 + [(width, 4 * width), (4 * width, width)]
    shapes *= 1 if shared else layers
    outputs = ", ".join(f"int32[tokens, {size}] y{n}" for n, (_, size) in enumerate(shapes))
    nodes = "\n".join(f"y{n} = MatMulInteger(x{x}, w{n})" for n, (x, _) in enumerate(shapes))
    inputs = ", ".join(f"uint8[tokens, {size}] x{size}" for size in (width, 4 * width))
    network = onnx.parser.parse_model(
        f'<ir_version: 9, opset_import: ["" : 20]> bare ({inputs}) => ({outputs}) {{{nodes}}}'
    )
    for n, shape in enumerate(shapes):
        weight = np.random.default_rng(n).integers(-63, 64, shape, dtype=np.int8)
        network.graph.initializer.append(onnx.numpy_helper.from_array(weight, f"w{n}"))
    session = open_session(network.SerializeToString())

    def run(tokens: int) -> None:
        feed = {f"x{size}": np.ones((tokens, size), np.uint8) for size in (width, 4 * width)}
        for _ in range(layers if shared else 1):
            session.run(None, feed)

    return run


def compare(
    name: str,
    requests: Sequence[Request],
    length: Callable[[Request], int],
    infer: Callable[[Request], object],
    bare: Callable[[int], None],
) -> None:
    lengths, rates = [*map(length, requests)], {}
    for label, work, inputs in ("network", infer, requests), ("bare_products", bare, lengths):
        began = time.process_time()
        for one in inputs:
            work(one)
        rates[label] = round(sum(lengths) / (time.process_time() - began))
    share = round(rates["network"] / rates["bare_products"], 2)
    print(json.dumps({"network": name, "tokens_a_second": rates, "share_of_bare": share}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path)
    parser.add_argument("--passages", type=int, default=100, help="and 20 times the sentences")
    arguments = parser.parse_args()
    kind, parts = PassageAdapter(), ModelParts(ModelFolder.open(BUNDLED))
    documents = [read(row["markdown"]) for row in read_rows(arguments.pages, markdown=str)]
    sections = [section for document in documents for section in document.sections]
    passages = [
        tuple(passage_around(section.title, units, core)[0].lines)
        for section in sections
        for units in [section_units(section)]
        for core in cores(units)
    ]
    sentences = [tuple(words) for document in documents for words in sentence_words(document)]
    encoder = WordEncoder(Tokenizer.from_file(str(BUNDLED / TAGGER_TOKENIZER)))
    compare(
        "passage",
        Random(0).choices(passages, k=arguments.passages),
        lambda lines: len(parts.network.encoder.passage(lines).ids),
        partial(kind.infer, parts.network),
        bare_products(768, 12, shared=True),
    )
    compare(
        "tagger, which stops early on most sentences",
        Random(0).choices(sentences, k=20 * arguments.passages),
        lambda words: len(encoder.encode(words).ids),
        parts.tagger.infer,
        bare_products(384, 12, shared=False),
    )


if __name__ == "__main__":
    main()
