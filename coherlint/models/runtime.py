"""Run a model's network. Importing this is slow, so it waits until a score is not in the cache."""

import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Self

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when onnxruntime is imported

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from coherlint.models.encoder_text import EncodedWords, WordEncoder
from coherlint.models.encoding import Encoder
from coherlint.models.folder import NETWORK, TOKENIZER

Logits = NDArray[np.float32]
_TO_THE_END = {"margin": np.array(np.inf, np.float32)}
"""With this input, an encoder stops at none of its exits."""


def open_session(network: bytes) -> onnxruntime.InferenceSession:
    """Given bytes and not a path, a network cannot name other files to load."""
    options = onnxruntime.SessionOptions()
    # One text a call on one thread: a score then depends on nothing but its text.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    options.enable_mem_pattern = False
    session = onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])
    session._model_bytes = None  # kept only to load it again for another provider
    return session


class Runtime:
    def __init__(self, network: bytes, tokenizer: bytes) -> None:
        self._session = open_session(network)
        self._inputs = [tensor.name for tensor in self._session.get_inputs()]
        self._tokenizer = tokenizer

    @cached_property
    def encoder(self) -> Encoder:
        return Encoder(self._tokenizer.decode())

    @cached_property
    def word_encoder(self) -> WordEncoder:
        return WordEncoder(Tokenizer.from_buffer(self._tokenizer))

    @classmethod
    def open(cls, folder: Path) -> Self:
        """Load the files without their manifest, which an export writes last."""
        return cls((folder / NETWORK).read_bytes(), (folder / TOKENIZER).read_bytes())

    def run(self, ids: Sequence[int], types: Sequence[int] = ()) -> Logits:
        """Without `types`, the ids are one segment."""
        return finite(self._session.run(None, self._feed(ids, types or [0] * len(ids)))[0][0])

    def read_words(
        self, words: Sequence[str], tagged: Sequence[int], marks: Sequence[int]
    ) -> tuple[Logits, Logits]:
        """From an encoder: the logits of tags for some words, and of lines for some marks."""
        encoded = self.word_encoder.encode(words)
        tags, lines = self._session.run(["tags", "outputs"], _word_feed(encoded, tagged, marks))
        return finite(tags[0]), finite(lines[0])

    def relations(self, first: Sequence[str], second: Sequence[str]) -> Logits:
        """From an encoder, the logits of `RELATIONS`: what one sentence means for another."""
        feed = _word_feed(self.word_encoder.encode_pair(first, second), [0], [0]) | _TO_THE_END
        return finite(self._session.run(["relations"], feed)[0][0, 0])

    def states(self, ids: Sequence[int], layers: int) -> Logits:
        """Each token's state after the first layers, from a network that can stop there."""
        feed = self._feed(ids, [1] * len(ids)) | {"stop": np.array(layers, np.int64)}
        return finite(self._session.run(["hidden"], feed)[0][0])

    def _feed(self, ids: Sequence[int], types: Sequence[int]) -> dict[str, NDArray[np.int64]]:
        given = {"input_ids": ids, "token_type_ids": types, "attention_mask": [1] * len(ids)}
        return {name: np.array([given[name]], dtype=np.int64) for name in self._inputs}


def _word_feed(
    encoded: EncodedWords, tagged: Sequence[int], marks: Sequence[int]
) -> dict[str, NDArray[np.int64]]:
    firsts = np.array(encoded.firsts, np.int64)
    return {
        "ids": np.array([encoded.ids], np.int64),
        "features": np.array([encoded.features], np.int64),
        "words": firsts[[*tagged]],
        "lines": firsts[[*marks]],
    }


def finite(output: Logits) -> Logits:
    if not np.isfinite(output).all():
        raise ValueError("its output is not a number")
    return output
