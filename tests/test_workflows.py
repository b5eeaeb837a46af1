"""The action and the workflows, as far as they run without GitHub."""

import json
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml
from packaging.specifiers import SpecifierSet

from coherlint import __version__
from pages import CLEAN, REPEAT, SECOND_REPEAT
from recipes import recipes, shell

ROOT = Path(__file__).parents[1]
ACTION = yaml.safe_load((ROOT / "action.yml").read_bytes())
STEPS = {step.get("id"): step for step in ACTION["runs"]["steps"]}
WORKFLOWS = sorted((ROOT / ".github/workflows").glob("*.yml"))
EXAMPLE, GITLAB = (
    next(r for r in recipes("ci.md", "yaml") if mark in r) for mark in ("jobs:", "codequality")
)
pytestmark = [pytest.mark.posix, pytest.mark.slow]


@pytest.fixture
def lint(project, monkeypatch, tmp_path):
    """Runs the action's lint step in a pull request's shallow checkout, where line 14 is new."""
    project.git("init", "--initial-branch=main")
    project.write("my docs/a.md", REPEAT + CLEAN)
    project.commit()
    project.git("checkout", "-b", "topic")
    project.write("my docs/a.md", REPEAT + CLEAN + SECOND_REPEAT)
    project.commit()
    project.git(
        "clone", "--depth=1", "--branch=topic", project.root.as_uri(), tmp_path / "checkout"
    )
    monkeypatch.chdir(tmp_path / "checkout")

    def run(inputs, base="main"):
        values = {name: own["default"] for name, own in ACTION["inputs"].items()} | inputs
        given = {
            variable: values[name]
            for variable, value in STEPS["lint"]["env"].items()
            for name in values
            if value == f"${{{{ inputs.{name} }}}}"
        }
        runner = {"RUNNER_TEMP": str(tmp_path), "GITHUB_OUTPUT": str(tmp_path / "outputs")}
        done = shell(
            STEPS["lint"]["run"], COHERLINT="coherlint", GITHUB_BASE_REF=base, **runner, **given
        )
        lines = [row.partition(",line=")[2].partition(",")[0] for row in done.stdout.splitlines()]
        return done.returncode, lines

    return run


@pytest.mark.parametrize(
    ("inputs", "base", "expected"),
    [
        ({}, "main", (1, ["14"])),
        ({}, "", (1, ["3", "14"])),
        ({"changed-only": "false", "paths": "my docs\n"}, "main", (1, ["3", "14"])),
        ({"fail": "false"}, "main", (0, ["14"])),
        ({"fail": "false", "paths": "$(touch ran)\n--fix"}, "main", (2, [])),
    ],
)
def test_the_action_annotates_what_a_pull_request_changed(lint, inputs, base, expected):
    assert lint(inputs, base) == expected
    assert shell("git status --porcelain").stdout == ""


def test_the_action_lists_the_findings_past_the_tenth_once(lint, monkeypatch, tmp_path):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(summary := tmp_path / "summary"))
    for number in range(11):
        Path(f"{number:02}.md").write_text(f"Sign it with the the key {number}.\n")
    assert lint({"sarif": "true"})[0] == 1
    assert re.findall(r"(?m)^    (.*?:\d+):", summary.read_text()) == ["10.md:1", "my docs/a.md:14"]


def test_the_action_leaves_every_finding_for_the_upload_even_when_it_fails(lint, tmp_path):
    assert lint({"sarif": "true"}) == (1, ["14"])
    sarif = Path((tmp_path / "outputs").read_text().strip().removeprefix("sarif="))
    assert len(json.loads(sarif.read_bytes())["runs"][0]["results"]) == 2


@pytest.mark.parametrize("schema", ["github-actions", "github-workflows", "gitlab-ci"])
def test_each_file_is_valid_under_its_published_schema(project, schema):
    files = {
        "github-actions": [ROOT / "action.yml"],
        "github-workflows": [*WORKFLOWS, project.write("example.yml", EXAMPLE)],
        "gitlab-ci": [project.write("gitlab.yml", GITLAB)],
    }
    command = [sys.executable, "-m", "check_jsonschema", f"--builtin-schema=vendor.{schema}"]
    run = subprocess.run([*command, *files[schema]], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr


@pytest.mark.editors
def test_actionlint_and_shellcheck_pass(project):
    tools, scripts = ROOT / ".editors/bin", [STEPS[name]["run"] for name in ("install", "lint")]
    for command in (
        [
            "actionlint",
            f"-shellcheck={tools / 'shellcheck'}",
            *WORKFLOWS,
            project.write("a.yml", EXAMPLE),
        ],
        ["shellcheck", "--shell=bash", project.write("steps.sh", "\n".join(scripts))],
    ):
        run = subprocess.run(
            [tools / command[0], *command[1:]], capture_output=True, text=True, cwd=ROOT
        )
        assert run.returncode == 0, run.stdout + run.stderr


def test_the_workflow_tests_each_python_that_the_package_allows():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    allowed = set(SpecifierSet(project["requires-python"]).filter(f"3.{n}" for n in range(40)))
    workflow = (ROOT / ".github/workflows/tests.yml").read_text()
    assert set(re.findall(r'"(3\.\d+)"', workflow)) == allowed
    assert set(re.findall(r"3\.\d+", str(project["classifiers"]))) == allowed


def test_a_release_needs_its_versions_and_its_notes(project):
    def notes(tag):
        command = [sys.executable, ROOT / "scripts/release_notes.py", tag]
        run = subprocess.run(command, capture_output=True, text=True)
        return run.returncode, run.stdout + run.stderr

    for name in ("coherlint/__init__.py", "lsp/vscode/package.json"):
        shutil.copy(ROOT / name, project.write(name, ""))
    project.write("CHANGELOG.md", "## Unreleased\n\nNew.\n")
    assert notes(f"v{__version__}") == (1, f"CHANGELOG.md has no heading `## {__version__}`\n")
    project.write("CHANGELOG.md", f"## {__version__}\n\n### Added\n\nNew.\n\n## 0.0.1\n\nOld.\n")
    assert notes(f"v{__version__}") == (0, "### Added\n\nNew.\n")
    assert notes("v99.0")[0] == 1
