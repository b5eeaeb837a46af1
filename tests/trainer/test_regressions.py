"""Fitting the regressions, with the bundled network and vectors."""

import json
import shutil

import pytest

from coherlint import Linter
from coherlint.models.folder import BUNDLED, REGRESSIONS
from coherlint_trainer.data import FIT, held_out_prose
from coherlint_trainer.files import TrainerError, read_rows
from coherlint_trainer.pipeline import SAMPLE_DATA
from coherlint_trainer.regressions import HeldOut, fit_regressions
from coherlint_trainer.regressions.score import SIGNS
from pages import CLEAN, PASTED

DOCS = list(read_rows(SAMPLE_DATA / "docs/train.jsonl"))


def test_fitted_regressions_rank_a_page_above_its_damaged_copy(tmp_path):
    model = shutil.copytree(BUNDLED, tmp_path / "model")
    prose = list(held_out_prose(SAMPLE_DATA, FIT, 40_000))
    ranked = fit_regressions(model, SAMPLE_DATA, HeldOut(DOCS, prose), 36, tmp_path / "cache")
    assert ranked["prose paragraph-foreign"] > 70
    fitted = json.loads((model / REGRESSIONS).read_bytes())
    assert fitted != json.loads((BUNDLED / REGRESSIONS).read_bytes())
    for place, signs in SIGNS.items():
        assert all(fitted["places"][place][name] * sign >= 0 for name, sign in signs.items())
    linter = Linter(model, cache=False)
    assert linter.score(CLEAN).score > linter.score(PASTED).score


def test_too_little_prose_is_named_as_the_cause(tmp_path):
    model = shutil.copytree(BUNDLED, tmp_path / "model")
    with pytest.raises(TrainerError, match="too little prose"):
        fit_regressions(model, SAMPLE_DATA, HeldOut(DOCS[:1], []), 2, tmp_path / "cache")
