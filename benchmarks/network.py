"""Set the bundled network's speed on one core beside that of its bare int8 matrix products.

    python benchmarks/network.py DATA/docs/dev.jsonl.xz

The bare products have the shapes of the network's, for the same passages and all twelve layers.
"""

import argparse
import json
import time
from collections import Counter
from pathlib import Path
from random import Random

import numpy as np
import onnx
import onnx.parser
import onnxruntime

from coherlint.models.adapters.passage import PassageAdapter
from coherlint.models.folder import BUNDLED
from coherlint.models.passages import section_units
from coherlint.models.runtime import Runtime
from coherlint.readers import read
from coherlint_trainer.files import read_rows

LAYERS, NARROW, WIDE = 12, 768, 3072
PRODUCTS = [("narrow", NARROW)] * 4 + [("narrow", WIDE), ("wide", NARROW)]


def bare_layer() -> onnxruntime.InferenceSession:
    outputs = ", ".join(f"int32[tokens, {size}] y{n}" for n, (_, size) in enumerate(PRODUCTS))
    nodes = "\n".join(f"y{n} = MatMulInteger({x}, w{n})" for n, (x, _) in enumerate(PRODUCTS))
    network = onnx.parser.parse_model(
        f'<ir_version: 9, opset_import: ["" : 20]> bare (uint8[tokens, {NARROW}] narrow, '
        f"uint8[tokens, {WIDE}] wide) => ({outputs}) {{{nodes}}}"
    )
    for n, (x, size) in enumerate(PRODUCTS):
        shape = NARROW if x == "narrow" else WIDE, size
        weight = np.random.default_rng(n).integers(-63, 64, shape, dtype=np.int8)
        network.graph.initializer.append(onnx.numpy_helper.from_array(weight, f"w{n}"))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(network.SerializeToString(), options)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path)
    parser.add_argument("--passages", type=int, default=150)
    arguments = parser.parse_args()
    kind, runtime, bare = PassageAdapter(), Runtime.open(BUNDLED), bare_layer()
    requests = [
        pair
        for row in read_rows(arguments.pages, markdown=str)
        for section in read(row["markdown"]).sections
        for given in [(section.title, section_units(section))]
        for pair in zip(kind.requests(*given), kind.requests(*given, quick=True), strict=True)
    ]
    tokens, seconds = 0, Counter[str]()
    for whole, quick in Random(0).sample(requests, min(len(requests), arguments.passages)):
        tokens += (length := len(runtime.encoder.passage(whole).ids))
        feed = {"narrow": np.ones((length, NARROW), np.uint8)}
        feed["wide"] = np.ones((length, WIDE), np.uint8)
        for name, work, given, times in (
            ("bare_products", bare.run, (None, feed), LAYERS),
            ("all_layers", kind.infer, (runtime, whole), 1),
            ("with_exits", kind.infer, (runtime, quick), 1),
        ):
            began = time.perf_counter()
            for _ in range(times):
                work(*given)
            seconds[name] += time.perf_counter() - began
    rates = {name: round(tokens / spent) for name, spent in seconds.items()}
    shares = {name: round(rate / rates["bare_products"], 2) for name, rate in rates.items()}
    print(json.dumps({"tokens_a_second": rates, "share_of_bare": shares}))


if __name__ == "__main__":
    main()
