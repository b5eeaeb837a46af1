"""The parts of a model folder, each loaded when it is first needed, since that is slow."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar, cast

from coherlint.errors import ModelError
from coherlint.models import folder

if TYPE_CHECKING:
    from tokenizers import Tokenizer

    from coherlint.models.judge import Judge
    from coherlint.models.regressions import Regressions
    from coherlint.models.runtime import Runtime
    from coherlint.models.tagger import TaggerRuntime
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

        return self._once(folder.NETWORK, lambda own: Runtime(own, self._read(folder.TOKENIZER)))

    @property
    def tagger(self) -> "TaggerRuntime":
        from coherlint.models.tagger import TaggerRuntime

        tags = self._model.tags
        return self._once(folder.TAGGER, lambda own: TaggerRuntime(own, self._pieces, tags))

    @property
    def vectors(self) -> "SentenceVectors":
        from coherlint.models.vectors import SentenceVectors

        return self._once(folder.VECTORS, lambda own: SentenceVectors(own, self._pieces))

    @property
    def judge(self) -> "Judge":
        from coherlint.models.judge import Judge

        return self._once(folder.JUDGE, Judge)

    @property
    def regressions(self) -> "Regressions":
        from coherlint.models.regressions import Regressions

        return self._once(folder.REGRESSIONS, Regressions)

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

    @property
    def _pieces(self) -> "Tokenizer":
        from tokenizers import Tokenizer

        return self._once(folder.TAGGER_TOKENIZER, Tokenizer.from_buffer)

    def _once(self, name: str, load: Callable[[bytes], T]) -> T:
        with self._locks[name], self.running():
            if name not in self._loaded:
                self._loaded[name] = load(self._read(name))
            return cast("T", self._loaded[name])
