"""What a tagger's recipe holds."""

from dataclasses import dataclass, field

from coherlint.errors import unknown
from coherlint_trainer.calibration import Calibration
from coherlint_trainer.files import TrainerError
from coherlint_trainer.tagger.corpus import DOCS
from coherlint_trainer.tagger.slips import FAMILIES
from coherlint_trainer.training.schedule import Schedule
from coherlint_trainer.training.teacher import Teacher


@dataclass(frozen=True)
class Phase:
    slips_per_word: float
    sound_share: float
    real_share: float
    """The share of draws that give a real slip and its repair."""
    hard_share: float = 0.0
    """The share that give a sound sentence which a tagger has doubted."""


@dataclass(frozen=True)
class Synthesis:
    sources: dict[str, float]
    general_sentences: int
    """The most that each source but the docs gives."""
    families: dict[str, float]
    spliced_share: float
    cut_share: float
    early: Phase
    late: Phase
    late_from: float
    """The share of the run after which the late phase holds."""

    def __post_init__(self) -> None:
        for name in sorted(self.families.keys() - FAMILIES.keys()):
            raise TrainerError(f"recipe: {unknown('family', name, FAMILIES)}")
        if not self.sources.get(DOCS) or not any(self.families.values()):
            raise TrainerError("recipe: synthesis.sources.docs and a family must be above 0")

    @property
    def used_sources(self) -> dict[str, float]:
        return {source: weight for source, weight in self.sources.items() if weight}


@dataclass(frozen=True)
class Vectors:
    base: str = ""
    """The encoder whose word embeddings they start from. Empty: the tagger."""
    size: int = 96
    steps: int = 1500
    """With 0, the model takes its partner's vectors, and the regressions that go with them."""
    sentences: dict[str, int] = field(default_factory=dict)
    """How many a source of general text gives, in the place of those that the tagger has."""


@dataclass(frozen=True)
class Pairs:
    """These apply to a base that was taught entailment."""

    count: int = 16_000
    share: float = 0.12
    """Of the batches."""


@dataclass(frozen=True)
class Recipe:
    name: str
    base: str
    calibration: Calibration
    synthesis: Synthesis
    training: Schedule
    vectors: Vectors = field(default_factory=Vectors)
    pairs: Pairs = field(default_factory=Pairs)
    pieces: int = 24_000
    """How many of a DeBERTa's word pieces are kept."""
    seed: int = 0
    partner: str = "bundled"
    """The model folder whose network stands beside the tagger."""
    partner_recipe: str = ""
    """If set, that network is trained first, by this recipe."""
    teacher: Teacher = field(default_factory=Teacher)
