import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from random import Random

import pytest

from coherlint import Linter
from coherlint.analysis import scorer
from coherlint.cache.scores import ScoreCache
from coherlint.cache.store import Store
from coherlint.models.folder import BUNDLED
from pages import CLEAN, CUT_OFF, REPEAT, SLIPPED

pytestmark = pytest.mark.slow

PAGE = SLIPPED + CUT_OFF
HEAVY = "sorted({'numpy', 'onnxruntime', 'tokenizers', 'torch'} & set(sys.modules))"


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("COHERLINT_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="module")
def expected():
    return Linter(cache=False, threads=1).score(PAGE)


def scored(**options):
    with closing(Linter(**options)) as linter:
        return linter.score(PAGE)


def heavy_imports(*arguments):
    script = (
        "import atexit, sys; from coherlint.cli import main;"
        f"atexit.register(lambda: print({HEAVY})); main()"
    )
    run = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True)
    return run.stdout.splitlines()[-1]


def test_a_score_depends_on_neither_threads_nor_cache_nor_other_text(cache, expected):
    linter = Linter(threads=4)
    linter.score(CLEAN)
    assert linter.score(PAGE) == expected
    assert scored() == expected


def test_help_and_cached_runs_load_no_runtime(cache, project):
    project.write("a.md", CLEAN)
    assert heavy_imports("--help") == heavy_imports("--version") == "[]"
    assert heavy_imports("--no-cache", "--select", "leftover", "a.md") == "[]"
    assert heavy_imports("a.md") == "['numpy', 'onnxruntime', 'tokenizers']"
    assert heavy_imports("a.md") == "[]"


def test_a_damaged_cache_changes_nothing(cache, expected):
    scored()
    (file,) = cache.iterdir()
    with closing(sqlite3.connect(file)) as db, db:
        db.execute("UPDATE scores SET value = zeroblob(length(value))")
    assert scored() == expected
    file.write_bytes(file.read_bytes()[:5000])
    assert scored() == expected
    file.write_bytes(Random(0).randbytes(20_000))
    assert scored() == expected


def test_a_cache_that_cannot_be_written_changes_nothing(cache, expected):
    cache.write_text("a file where the folder should be")
    assert scored() == expected


def test_a_locked_cache_changes_nothing(cache, expected):
    Linter().score(CLEAN)
    with closing(sqlite3.connect(next(cache.iterdir()))) as db:
        db.execute("BEGIN EXCLUSIVE")
        assert scored() == expected


@pytest.mark.skipif(sys.platform == "win32", reason="needs ulimit")
def test_parallel_runs_and_a_full_disk_give_one_result(cache, project):
    project.write("a.md", PAGE)
    command = f"{sys.executable} -B -m coherlint score --format json a.md"
    runs = [
        subprocess.Popen(f"{limit}{command}", shell=True, stdout=subprocess.PIPE)
        for limit in ("ulimit -f 1; ", "", "")
    ]
    assert len({run.communicate()[0] for run in runs}) == 1
    assert [run.returncode for run in runs] == [0, 0, 0]


@pytest.mark.parametrize(
    "text", [PAGE, REPEAT + "<!-- coherlint-disable repeted -->\n", "", "\ud800"]
)
def test_a_cached_report_is_the_fresh_one_and_needs_no_scores(cache, text):
    fresh = Linter(cache=False).check(text, "a.md")
    with closing(Linter()) as first:
        assert first.check(text, "a.md") == fresh
    (cache / "scores-1.sqlite").unlink(missing_ok=True)
    again = Linter().check(text, "a.md", progress=lambda *_: pytest.fail("scored again"))
    assert repr(again) == repr(fresh) and again.source.text == fresh.source.text


def test_a_report_is_cached_for_its_own_rules_name_and_thresholds_only(cache, tmp_path):
    linter = Linter()
    assert linter.check(SLIPPED).findings
    assert not linter.with_rules(ignore=["garbled"]).check(SLIPPED).findings
    assert linter.check(f"    {SLIPPED}", "a.txt") != linter.check(f"    {SLIPPED}", "a.md")
    model = shutil.copytree(BUNDLED, tmp_path / "model")
    _edit_manifest(model, thresholds={"low": {}, "normal": {}, "high": {}})
    assert not Linter(model).check(SLIPPED).findings


def test_the_cache_drops_its_oldest_entries(tmp_path):
    cache, keys = ScoreCache(tmp_path, max_entries=3), [bytes([n]) for n in range(5)]
    for key in keys:
        cache.put({key: (0.5,)})
    assert cache.get(keys) == dict.fromkeys(keys[2:], (0.5,))


def _edit_manifest(model, **changes):
    manifest = json.loads((model / "model.json").read_bytes())
    (model / "model.json").write_text(json.dumps(manifest | changes))


def test_another_processor_or_runtime_does_not_share_scores(cache, monkeypatch):
    def is_scored():
        calls = []
        Linter().check(SLIPPED, progress=lambda *_: calls.append(1))
        return bool(calls)

    assert [is_scored(), is_scored()] == [True, False]
    for name in ("_processor", "_runtime_version"):
        assert getattr(scorer, name)()
        monkeypatch.setattr(scorer, name, lambda: "another")
        assert is_scored()


def test_failures_far_apart_do_not_turn_the_cache_off(tmp_path, monkeypatch):
    def locked(db):
        raise sqlite3.OperationalError("database is locked")

    store = Store(tmp_path / "reports.sqlite", 10)
    store.put({b"key": b"value"})
    for _ in range(5):
        store._attempt(locked)
        assert store.get([b"key"])
    for _ in range(3):
        store._attempt(locked)
    assert not store.get([b"key"])
    monkeypatch.setattr("coherlint.cache.store._REST_SECONDS", 0)
    assert store.get([b"key"])
