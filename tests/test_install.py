"""The product as users get it: from a wheel, from git, and through pre-commit."""

import json
import os
import shutil
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest

from pages import CLEAN, MENDED, REPEAT, SECOND_REPEAT, SLIPPED, converted
from recipes import recipes

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parent.parent
NO_NETWORK = """\
import os, sys
sys.addaudithook(lambda event, _: event.startswith("socket.") and os._exit(99))
"""


def call(*command, **options):
    run = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert run.returncode == 0, run.stdout + run.stderr
    return run.stdout


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A repository of the files that git tracks or would track, as they are now."""
    folder = tmp_path_factory.mktemp("clone")
    listing = call("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listing.split("\0")[:-1]:
        if (ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    for step in (["init"], ["add", "."], ["commit", "-m", "snapshot"], ["tag", "snapshot"]):
        call("git", *step, cwd=folder)
    return folder


def test_installed_from_a_wheel_and_from_git_it_lints_offline(clone, project, tmp_path):
    call(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, clone)
    (wheel,) = tmp_path.glob("*.whl")
    assert not [n for n in zipfile.ZipFile(wheel).namelist() if n.endswith((".safetensors", ".ts"))]
    venv.create(tmp_path / "env")
    scripts = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    pip = [sys.executable, "-m", "pip", "--python", tmp_path / "env"]
    project.write("clean.md", CLEAN)
    project.write("pasted.md", SLIPPED)
    guard = project.write(".guard/sitecustomize.py", NO_NETWORK).parent

    def run(command, *arguments):
        offline = os.environ | {"PYTHONPATH": str(guard)}
        return subprocess.run(
            [scripts / command, *arguments], capture_output=True, text=True, env=offline
        )

    for source in ([wheel], ["--force-reinstall", "--no-deps", f"git+{clone.as_uri()}"]):
        call(*pip, "install", "--no-compile", *source)
        assert run("coherlint", "--no-cache", "clean.md").returncode == 0
        result = run("coherlint", "--no-cache", "--format", "json", "pasted.md")
        (finding,) = json.loads(result.stdout)["files"][0]["findings"]
        assert (result.returncode, finding["rule"]) == (1, "garbled")
        assert (finding["start"], finding["end"]) == (
            {"line": 4, "column": 31},
            {"line": 4, "column": 88},
        )

    installed = {package["name"] for package in json.loads(call(*pip, "list", "--format", "json"))}
    assert not installed & {"torch", "transformers", "spacy"}
    assert run("coherlint-lsp", "--version").returncode == 0
    training = run("coherlint-train", "run", "default-smoke", "--out", "run")
    assert training.returncode == 2 and "pip install '.[train]'" in training.stderr
    tuning = run("coherlint-train", "adapt", ".", "--out", "tuned", "--weights", "bundled")
    assert "torch is not installed" in tuning.stderr and not Path("tuned").exists()
    for number in range(4):
        project.write(f"{number}.md", CLEAN)
    assert run("coherlint-train", "adapt", ".", "--out", ".tuned").returncode == 0
    assert run("coherlint", "--no-cache", "--model", ".tuned/model", "pasted.md").returncode == 1
    assert "<style>" in run("coherlint", "score", "--no-cache", "--format", "html").stdout


@pytest.mark.posix
def test_pre_commit_stops_a_faulty_commit_and_passes_the_mended_one(clone, project, monkeypatch):
    def use(hook):
        project.write(
            ".pre-commit-config.yaml", config.replace("      - id: coherlint-staged\n", hook)
        )

    def commit(text):
        project.write("-a.md", text)
        project.git("add", "-A")
        return subprocess.run(["git", "commit", "-m", "edit"], capture_output=True, text=True)

    config = call("sh", "-c", recipes("ci.md", "sh")[1], cwd=clone)
    (advisory,) = [recipe for recipe in recipes("ci.md", "yaml") if "verbose" in recipe]
    monkeypatch.setenv("PRE_COMMIT_HOME", str(project.root.parent / "hooks"))
    project.git("init")
    use("      - id: coherlint-staged\n")
    project.write("-a.md", REPEAT + CLEAN)
    project.commit()
    call(sys.executable, "-m", "pre_commit", "install")

    refused = commit(REPEAT + CLEAN + SECOND_REPEAT)
    assert refused.returncode == 1
    assert "a.md:14:" in refused.stderr and "a.md:3:" not in refused.stderr
    assert commit(REPEAT + CLEAN + "\n# Keys\n\nKeep them safe.\n").returncode == 0
    in_ci = subprocess.run(
        [sys.executable, "-m", "pre_commit", "run", "--all-files"], capture_output=True
    )
    assert in_ci.returncode == 1 and b"a.md:3:" in in_ci.stdout

    use(advisory)
    passed = commit(REPEAT + CLEAN + SECOND_REPEAT)
    assert passed.returncode == 0 and "a.md:14:" in passed.stderr

    use("      - id: coherlint-fix\n")
    doubled = MENDED.replace("from the", "from the the")
    assert commit(doubled).returncode == 1 and Path("-a.md").read_text() == MENDED

    paths = [project.write(n, converted(doubled, n)) for n in ("b.rst", "b.adoc", "b.ipynb")]
    assert commit(MENDED).returncode == 1
    assert all(path.read_text() == converted(MENDED, path.name) for path in paths)

    use("      - id: coherlint\n")
    refused = commit(REPEAT + CLEAN)
    assert refused.returncode == 1 and "a.md:3:" in refused.stderr
    assert commit(MENDED + CLEAN).returncode == 0
