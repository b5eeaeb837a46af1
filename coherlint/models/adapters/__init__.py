"""One adapter for each kind of model, by the name that `model.json` gives the kind."""

from coherlint.models.adapters.base import ModelAdapter
from coherlint.models.adapters.encoder import EncoderAdapter
from coherlint.models.adapters.pair import PairAdapter
from coherlint.models.adapters.passage import PassageAdapter
from coherlint.models.adapters.window import WindowAdapter

ADAPTERS: dict[str, ModelAdapter] = {
    "encoder": EncoderAdapter(),
    "passage": PassageAdapter(),
    "window": WindowAdapter(),
    "pair": PairAdapter(),
}
