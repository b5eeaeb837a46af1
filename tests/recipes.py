"""The code blocks of the manual, for the tests that run them."""

import re
from pathlib import Path


def recipes(page, language):
    text = (Path(__file__).parents[1] / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", text)
