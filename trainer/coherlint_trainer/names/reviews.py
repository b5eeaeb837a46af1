"""Model-labelled verdicts on names in published pages that the trees doubted.

Published docs hold real wrong names, and what only looks like one is the hardest negative.
The file names each pair by a digest, and holds none of the pages' text.
"""

import hashlib
from pathlib import Path

WRONG, SOUND = "wrong", "sound"
DISAGREES = "disagrees"
"""The finding is real, but its rival is no repair: the fault may be in the code, say."""
UNCLEAR = "unclear"


def digest(name: str, rival: str, sentence: str) -> str:
    return hashlib.sha256(f"{name} {rival} {sentence}".encode(errors="replace")).hexdigest()[:10]


def read_reviews() -> dict[str, str]:
    lines = Path(__file__).with_name("reviews.txt").read_text("utf-8").splitlines()
    return dict(line.split(" ") for line in lines)
