"""Answer requests from memory, from the cache, or by running the network on a pool of threads."""

import hashlib
import os
import re
import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from coherlint.cache.scores import ScoreCache
from coherlint.errors import ModelError
from coherlint.models.adapters import ADAPTERS
from coherlint.models.adapters.base import Output, Request
from coherlint.models.classes import OUTPUTS
from coherlint.models.folder import MANIFEST, NETWORK, TOKENIZER, ModelFolder
from coherlint.models.parts import ModelParts

if TYPE_CHECKING:
    from coherlint.models.vectors import SentenceVectors

Progress = Callable[[int, int], None]
"""Told how many of how many passages are done. It may raise to abandon the work."""
_REMEMBERED = 8192
_SAVED_TOGETHER = 128


def default_threads() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, 8)


class Scorer:
    def __init__(self, model: ModelFolder, cache: ScoreCache | None, threads: int | None) -> None:
        if model.kind not in ADAPTERS:
            raise ModelError(
                f"{model.path / MANIFEST}: this release of coherlint cannot run "
                f"a model of the kind {model.kind!r}"
            )
        self.model, self.adapter = model, ADAPTERS[model.kind]
        self._cache = cache
        self._pool = ThreadPoolExecutor(threads or default_threads(), "coherlint")
        self._remembered: OrderedDict[bytes, Output] = OrderedDict()
        self._memory_lock = threading.Lock()
        self.parts = ModelParts(model)

    @cached_property
    def platform(self) -> str:
        """Versions of onnxruntime and processors round differently, so a score depends on both."""
        return f"{_runtime_version()} {_processor()}"

    def run(self, requests: Sequence[Request], progress: Progress | None = None) -> list[Output]:
        """The outputs of the model's network."""
        return self.answer(
            [*self.checksums(NETWORK, TOKENIZER), *OUTPUTS],
            lambda request: self.adapter.infer(self.parts.network, request),
            requests,
            progress,
        )

    def load_vectors(self) -> "SentenceVectors":
        return self.parts.vectors

    def checksums(self, *files: str) -> list[str]:
        return [self.model.sha256[name] for name in files]

    def answer(
        self,
        source: Sequence[str],
        infer: Callable[[Request], Output],
        requests: Sequence[Request],
        progress: Progress | None,
    ) -> list[Output]:
        """`source` names what the outputs of `infer` depend on, besides its request."""
        if not requests:
            return []
        identity = " ".join((self.model.kind, *source, self.platform))
        texts = ("\n".join((identity, *request)) for request in requests)
        keys = [hashlib.sha256(text.encode()).digest()[:16] for text in texts]
        with self._memory_lock:
            known = {key: self._remembered[key] for key in keys if key in self._remembered}
        if self._cache and (missing := [key for key in keys if key not in known]):
            known |= self._cache.get(missing)
        wanted = {k: request for k, request in zip(keys, requests, strict=True) if k not in known}
        try:
            futures = {k: self._pool.submit(self._infer, infer, r) for k, r in wanted.items()}
            self._compute(futures, known, progress)
        finally:
            self._remember(known)
        return [known[key] for key in keys]

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)
        if self._cache:
            self._cache.close()

    def _compute(
        self,
        futures: dict[bytes, Future[Output]],
        known: dict[bytes, Output],
        progress: Progress | None,
    ) -> None:
        unsaved = {}
        try:
            for done, (key, future) in enumerate(futures.items(), 1):
                known[key] = unsaved[key] = future.result()
                if self._cache and (len(unsaved) == _SAVED_TOGETHER or done == len(futures)):
                    self._cache.put(unsaved)
                    unsaved.clear()
                if progress:
                    progress(done, len(futures))
        finally:
            for future in futures.values():
                future.cancel()

    def _remember(self, outputs: dict[bytes, Output]) -> None:
        with self._memory_lock:
            for key, output in outputs.items():
                self._remembered[key] = output
                self._remembered.move_to_end(key)
            while len(self._remembered) > max(_REMEMBERED, len(outputs)):
                self._remembered.popitem(last=False)

    def _infer(self, infer: Callable[[Request], Output], request: Request) -> Output:
        with self.parts.running():
            return infer(request)


def _runtime_version() -> str:
    """Read from its source, which is far quicker than importing it. Several packages provide it."""
    spec = find_spec("onnxruntime")
    source = Path(spec.origin).read_text("utf-8") if spec and spec.origin else ""
    return " ".join(re.findall(r"(?m)^__version__ = .*", source))


def _processor() -> str:
    with suppress(OSError), Path("/proc/cpuinfo").open(encoding="utf-8") as lines:
        return next((line for line in lines if line.startswith(("flags", "Features"))), "")
    import platform

    return f"{platform.machine()} {platform.processor()}"
