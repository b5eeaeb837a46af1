"""The manual's recipes, and what is generated for it. test_install.py runs the pinned hooks."""

import json
import re
import runpy
import shutil
import tomllib
from pathlib import Path

import jsonschema
import pytest
import yaml

import coherlint
from coherlint.rules.registry import RULES
from pages import CLEAN, REPEAT
from recipes import recipes, shell

ROOT = Path(__file__).parents[1]
pytestmark = [pytest.mark.posix, pytest.mark.slow]


@pytest.mark.parametrize("name", ["coherlint.toml", "pyproject.toml"])
def test_starting_on_old_docs(project, name):
    project.write("a.md", REPEAT)
    assert shell(recipes("ci.md", "sh")[0]).returncode == 0
    head = "[tool.coherlint]\n" * (name == "pyproject.toml")
    override = f'[[{"tool.coherlint." * bool(head)}overrides]]\npaths = ["api/"]\n'
    project.write(name, head + recipes("ci.md", "toml")[0] + override)
    assert project.run().out == "No findings in 1 file. The baseline hides 1 finding.\n"


def test_the_readme_shows_real_output(project):
    shutil.copytree(ROOT / "examples", "examples")
    session = "".join(recipes("../README.md", "console"))
    commands = re.findall(r"(?m)^\$ (.*)", session)
    output = "".join(f"$ {line}\n{shell(f'{line} 2>&1').stdout}" for line in commands)
    score = re.compile(r"(?<=It scores )0\.\d\d")  # its digits depend on the processor
    assert commands and score.sub("", output) == score.sub("", session)


def test_the_hook_recipe_works_as_pasted(project, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(project.root.parent / "hooks"))
    project.git("init")
    project.write(".pre-commit-config.yaml", *recipes("../README.md", "yaml"))
    project.write("data.json", "{}")
    for text, status in (REPEAT, 1), (CLEAN, 0):
        project.write("a.md", text)
        run = shell("pre-commit install && git add -A && git commit -m edit")
        assert (run.returncode, "a.md:3:34: repeated" in run.stderr) == (status, bool(status))


def test_the_gitlab_job_leaves_its_report(project):
    (job,) = [
        yaml.safe_load(r)["coherlint"] for r in recipes("ci.md", "yaml") if "codequality" in r
    ]
    project.write("a.md", REPEAT)
    assert shell(job["script"][-1]).returncode == 0
    (issue,) = json.loads(Path(job["artifacts"]["reports"]["codequality"]).read_bytes())
    assert issue["check_name"] == "repeated"


def test_the_example_settings_and_python(project):
    project.write("coherlint.toml", recipes("usage.md", "toml")[0])
    project.write("docs/a.md", REPEAT)
    assert project.places("--no-baseline") == ["docs/a.md:3"]
    names = {"text": REPEAT}
    exec(recipes("usage.md", "python")[0], names)
    assert names["finding"].rule == "repeated"


def test_the_generated_files_are_current():
    files = runpy.run_path(str(ROOT / "scripts/generate.py"))["generated"]()
    assert [path.name for path, text in files.items() if path.read_bytes().decode() != text] == []
    assert [name for name in RULES if f"### {name}\n" not in files[ROOT / "docs/rules.md"]] == []


@pytest.mark.parametrize(
    ("text", "is_valid"),
    [
        (recipes("usage.md", "toml")[0], True),
        ("threads = 2\nformat = 'gitlab'\nextend-select = ['duplicate']", True),
        ("threads = 0", False),
        ("version = 2", False),
        ("fix = true", False),
        ("select = 'garbled'", False),
        ("ignore = ['garbeld']", False),
        ("[[overrides]]\nignore = []", False),
        ("[[overrides]]\npaths = ['a']\nthreads = 1", False),
    ],
)
def test_the_schema_takes_the_settings_that_the_command_takes(project, text, is_valid):
    project.write("coherlint.toml", text)
    project.write("a.md", "# A\n\nText.\n")
    schema = json.loads((ROOT / "coherlint.schema.json").read_bytes())
    jsonschema.Draft7Validator.check_schema(schema)
    assert jsonschema.Draft7Validator(schema).is_valid(tomllib.loads(text)) == is_valid
    assert (project.run("--no-baseline").status == 0) == is_valid


def test_a_rule_and_a_format_are_one_file_each(project, tmp_path):
    imports = (
        "import re\nfrom collections.abc import Iterator\nfrom coherlint.document import *\n"
        "from coherlint.document.prose import Prose\nfrom coherlint.readers.reader import Reader\n"
        "from coherlint.readers.builder import Builder\n"
    )
    rule_imports = "from coherlint.rules.candidate import *\nfrom coherlint.rules.page import *\nfrom coherlint.rules.rule import *\n"
    rule, reader = recipes("../CONTRIBUTING.md", "python")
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
