"""The command's whole output on a few pages, in every format. `make snapshots` writes it anew."""

import re
import shutil
from pathlib import Path
from statistics import fmean

import pytest

HERE = Path(__file__).parent
RUNS = {
    "check.txt": "check",
    "check-high.txt": "check --format concise --sensitivity high",
    "check-github.txt": "check --format github",
    "check.json": "check --format json",
    "check.sarif": "check --format sarif",
    "score.txt": "score",
    "score.json": "score --format json",
    "score.html": "score --format html",
}
SCORE = re.compile(r"(?<![\w.])[01]\.\d+(?![.\d])")
DRAWN_SCORE = re.compile(
    r'[█·]{8}|(?<=class=")(?:poor|weak|sound)|\w+er than \d+ in 100?|(?<=percentile": )\d+'
)


@pytest.mark.parametrize("name", RUNS)
def test_output_is_as_recorded(name, project, snapshot):
    shutil.copytree(HERE / "pages", project.root, dirs_exist_ok=True)
    result = project.run(*RUNS[name].split())
    output = f"{result.out}--- exit status {result.status}\n{result.err}"
    recorded = snapshot(HERE / "outputs" / f"{name}.snap", output)
    now, then = (DRAWN_SCORE.sub("", SCORE.sub("0", text)) for text in (output, recorded))
    assert now == then
    # Processors and versions of onnxruntime round int8 differently, which moves a few scores far.
    pairs = zip(SCORE.findall(output), SCORE.findall(recorded), strict=True)
    differences = [abs(float(a) - float(b)) for a, b in pairs] or [0]
    assert fmean(differences) < 0.04 and max(differences) < 0.4
