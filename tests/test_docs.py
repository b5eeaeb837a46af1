"""The manual's recipes, as far as they run without GitHub. test_install.py runs the hooks."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

import coherlint
from coherlint.rules.registry import RULES
from pages import CLEAN, REPEAT, SECOND_REPEAT
from recipes import recipes

PULL_REQUEST, CODE_SCANNING = (yaml.safe_load(r) for r in recipes("ci.md", "yaml") if "jobs:" in r)


def shell(script, **variables):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | variables | {"PATH": path}
    return subprocess.run(["sh", "-ec", script], capture_output=True, text=True, env=environment)


def lint_steps(workflow):
    steps = workflow["jobs"]["coherlint"]["steps"]
    return "\n".join(step["run"] for step in steps if step.get("run", "").startswith("coherlint"))


@pytest.mark.parametrize("name", ["coherlint.toml", "pyproject.toml"])
def test_starting_on_old_docs(project, name):
    project.write("a.md", REPEAT)
    assert shell(*recipes("ci.md", "sh")).returncode == 0
    head = "[tool.coherlint]\n" * (name == "pyproject.toml")
    override = f'[[{"tool.coherlint." * bool(head)}overrides]]\npaths = ["api/"]\n'
    project.write(name, head + recipes("ci.md", "toml")[0] + override)
    assert project.run().out == "No findings in 1 file. The baseline hides 1 finding.\n"


def test_the_pull_request_workflow_annotates_the_new_finding(project):
    project.git("init")
    project.write("a.md", REPEAT + CLEAN)
    project.commit()
    project.git("update-ref", "refs/remotes/origin/main", "HEAD")
    project.write("a.md", REPEAT + CLEAN + SECOND_REPEAT)
    project.commit()
    run = shell(lint_steps(PULL_REQUEST), GITHUB_BASE_REF="main")
    assert run.returncode == 1 and run.stdout.startswith("::warning file=a.md,line=14,")


def test_the_code_scanning_workflow_reaches_its_upload(project):
    project.write("a.md", REPEAT)
    assert shell(lint_steps(CODE_SCANNING)).returncode == 0
    uploaded = CODE_SCANNING["jobs"]["coherlint"]["steps"][-1]["with"]["sarif_file"]
    assert len(json.loads(Path(uploaded).read_bytes())["runs"][0]["results"]) == 1


def test_the_example_settings_and_python(project):
    project.write("coherlint.toml", recipes("usage.md", "toml")[0])
    project.write("docs/a.md", REPEAT)
    assert project.places("--no-baseline") == ["docs/a.md:3"]
    names = {"text": REPEAT}
    exec(recipes("usage.md", "python")[0], names)
    assert names["finding"].rule == "repeated"


def test_the_manual_lists_every_rule():
    manual = (Path(__file__).parents[1] / "docs/rules.md").read_text(encoding="utf-8")
    assert [name for name in RULES if f"| `{name}` |" not in manual] == []


def test_a_rule_and_a_format_are_one_file_each(project, tmp_path):
    imports = (
        "import re\nfrom collections.abc import Iterator\nfrom coherlint.document import *\n"
        "from coherlint.document.prose import Prose\nfrom coherlint.readers.reader import Reader\n"
        "from coherlint.readers.builder import Builder\n"
    )
    rule_imports = "from coherlint.rules.page import *\nfrom coherlint.rules.rule import *\n"
    rule, reader = recipes("architecture.md", "python")
    package = tmp_path / "copy/coherlint"
    shutil.copytree(
        Path(coherlint.__file__).parent, package, ignore=shutil.ignore_patterns("*.onnx")
    )
    (package / "rules/shouting.py").write_text(imports + rule_imports + rule)
    (package / "readers/lines.py").write_text(imports + reader)
    project.write("a.lines", "It is calm\nIt works!! Try it.")
    run = shell("coherlint --select shouting --no-cache", PYTHONPATH=str(package.parent))
    assert (
        run.stdout.startswith("a.lines:2:1: shouting") and "# coherlint-disable-next" in run.stdout
    )
