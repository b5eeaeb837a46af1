"""Put a trained tagger in a model folder, and check the file against the torch model."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx

from coherlint.models import folder
from coherlint.models.tagger import TaggerRuntime
from coherlint_trainer.files import Row
from coherlint_trainer.model_files import copy_files, describe_tagger
from coherlint_trainer.onnx_export import check_agreement
from coherlint_trainer.tagger.graph import tagger_graph
from coherlint_trainer.tagger.network import load_tagger
from coherlint_trainer.tagger.training import fault_scores


def export(
    weights: Path, sentences: Sequence[list[str]], partner: Path, target: Path, name: str
) -> Row:
    """The folder's other network is copied from the model `partner`."""
    tagger, runs = load_tagger(str(weights))
    manifest = copy_files(partner, target, (folder.NETWORK, folder.TOKENIZER))
    onnx.save(tagger_graph(tagger.eval()), target / folder.TAGGER)
    (target / folder.TAGGER_TOKENIZER).write_text(tagger.tokenizer.to_str(), encoding="utf-8")
    runtime = TaggerRuntime(
        *((target / n).read_bytes() for n in (folder.TAGGER, folder.TAGGER_TOKENIZER))
    )
    exported = [
        float((np.logaddexp.reduce(logits[:, 1:], axis=1) - logits[:, 0]).max())
        for logits in map(runtime.logits, sentences)
    ]
    agreement = check_agreement(fault_scores(tagger, sentences).tolist(), exported)
    describe_tagger(
        target, manifest | {"name": name}, tagger.described(runs) | {"quantisation": agreement}
    )
    return agreement
