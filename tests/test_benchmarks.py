import runpy
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

SCRIPTS = sorted((Path(__file__).parents[1] / "benchmarks").glob("*.py"))


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.name)
def test_a_benchmark_finds_all_that_it_imports(script, monkeypatch):
    pytest.importorskip("torch", reason="the benchmarks need the train extra")
    if "import matplotlib" in script.read_text():
        pytest.importorskip("matplotlib")
    monkeypatch.syspath_prepend(script.parent)
    assert callable(runpy.run_path(str(script))["main"])
