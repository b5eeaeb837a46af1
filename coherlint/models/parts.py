"""The parts of a model folder, each loaded when it is first needed, since that is slow."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar, cast

from coherlint.errors import ModelError
from coherlint.models import folder

if TYPE_CHECKING:
    from tokenizers import Tokenizer

    from coherlint.models.runtime import Runtime
    from coherlint.models.vectors import SentenceVectors

T = TypeVar("T")


class ModelParts:
    """Thread-safe."""

    def __init__(self, model: folder.ModelFolder) -> None:
        self._model, self._read = model, model.read
        self._loaded: dict[str, Any] = {}
        self._locks = {name: threading.Lock() for name in model.sha256}

    @property
    def network(self) -> "Runtime":
        from coherlint.models.runtime import Runtime

        return self.load(folder.NETWORK, lambda own: Runtime(own, self._read(folder.TOKENIZER)))

    @property
    def vectors(self) -> "SentenceVectors":
        from coherlint.models.vectors import SentenceVectors

        pieces = self.tokenizer(self._model.vectors_tokenizer)
        return self.load(folder.VECTORS, lambda own: SentenceVectors(own, pieces))

    @contextmanager
    def running(self) -> Iterator[None]:
        """Whatever goes wrong in here is blamed on the model folder."""
        try:
            yield
        except ModelError:
            raise
        except Exception as error:  # onnxruntime and tokenizers share no narrower base class
            cause = " ".join(str(error).split())[:200]
            raise ModelError(f"{self._model.path}: the model cannot be run: {cause}") from error

    def tokenizer(self, name: str) -> "Tokenizer":
        from tokenizers import Tokenizer

        return self.load(name, Tokenizer.from_buffer)

    def load(self, name: str, make: Callable[[bytes], T]) -> T:
        """What `make` makes of one of the folder's files."""
        with self._locks[name], self.running():
            if name not in self._loaded:
                self._loaded[name] = make(self._read(name))
            return cast("T", self._loaded[name])
