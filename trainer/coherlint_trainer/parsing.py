"""Load the spaCy pipeline that tags and parses English."""

from typing import Any

from coherlint_trainer.files import TrainerError


def load_pipeline() -> Any:
    import spacy

    try:
        return spacy.load("en_core_web_sm", exclude=["ner"])
    except OSError as error:
        raise TrainerError(
            "spaCy's English pipeline is missing: run `python -m spacy download en_core_web_sm`"
        ) from error
