"""Rules that are shown, but do not fail a run."""

import json
import re
from pathlib import Path

import pytest
import yaml

from coherlint.errors import SettingsError
from pages import CLEAN
from recipes import shell

ARTICLE, DOUBLED = "It needs a answer.\n", "Sign it with the the key.\n"
BOTH = f"{ARTICLE}\n{DOUBLED}"


@pytest.fixture(autouse=True)
def settings(project):
    project.write("coherlint.toml", 'select = ["garbled", "grammar"]\nwarn = ["grammar"]\n')


@pytest.mark.parametrize(
    ("text", "options", "status"),
    [
        (ARTICLE, [], 0),
        (BOTH, [], 1),
        (BOTH, ["--warn", "garbled,grammar"], 0),
        (BOTH, ["--warn", "all"], 0),
        (ARTICLE, ["--warn", "garbled"], 1),
        (ARTICLE, ["gone.md", "a.md"], 2),
    ],
)
def test_only_an_error_fails_the_run(project, text, options, status):
    project.write("a.md", text)
    result = project.run("--format", "concise", *options)
    assert result.status == status and result.places[0] == "a.md:1"
    assert project.run("--statistics", *options).status == status


def test_an_override_has_its_own_list(project):
    project.write("coherlint.toml", 'warn = ["all"]\n[[overrides]]\npaths = ["b.md"]\nwarn = []')
    for name, status in ("a.md", 0), ("b.md", 1):
        project.write(name, ARTICLE)
        assert project.run(name, "--select", "grammar").status == status


def test_it_turns_no_rule_on_and_names_a_misspelt_one(project, linter):
    project.write("a.md", ARTICLE)
    assert project.places("--select", "garbled") == []
    assert "did you mean 'grammar'" in project.run("--warn", "gramar").err
    with pytest.raises(SettingsError, match="unknown rule"):
        linter.with_rules(warn=["gramar"])


@pytest.mark.parametrize(
    ("form", "pattern", "levels"),
    [
        ("json", r'"severity": "(\w+)"', ["warning", "error"]),
        ("sarif", r'"level": "(\w+)"', ["warning", "error"]),
        ("github", r"(?m)^::(\w+) ", ["warning", "error"]),
        ("gitlab", r'"severity": "(\w+)"', ["minor", "major"]),
    ],
)
def test_each_format_has_the_level_and_keeps_its_fingerprints(project, form, pattern, levels):
    project.write("a.md", BOTH)
    one, other = (project.run("--format", form, *more).out for more in ([], ["--warn", "garbled"]))
    assert (re.findall(pattern, one), re.findall(pattern, other)) == (levels, levels[::-1])
    assert re.sub(pattern, "", one) == re.sub(pattern, "", other)


def test_github_shows_ten_annotations_of_each_level(project, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(summary := tmp_path / "summary"))
    project.write("a.md", f"{ARTICLE}\n" * 11 + f"{DOUBLED}\n" * 10)
    assert project.run("--format", "github").out.endswith("for 1 more finding.\n")
    assert "a.md:21:1: grammar (warning) " in summary.read_text(encoding="utf-8")


@pytest.mark.parametrize(("text", "status"), [(ARTICLE, 0), (DOUBLED, 1), (BOTH, 1)])
@pytest.mark.parametrize("option", ["--dry-run", "--staged"])
def test_a_fix_that_is_not_written_or_staged_fails_only_for_an_error(project, text, status, option):
    project.git("init")
    page = project.write("a.md", text)
    project.git("add", "a.md")
    result = project.run("--fix", option)
    assert result.status == status
    assert "\n+" in result.out if option == "--dry-run" else page.read_text() != text


def test_an_error_that_the_baseline_hides_does_not_fail_the_fix_of_a_warning(project):
    project.write("a.md", DOUBLED)
    project.run("--write-baseline", "base.json")
    project.write("a.md", BOTH)
    result = project.run("--baseline", "base.json", "--fix", "--dry-run")
    assert result.status == 0 and "+It needs an answer." in result.out


def test_a_baseline_holds_a_warning_when_it_becomes_an_error(project):
    project.write("a.md", BOTH)
    project.run("--write-baseline", "base.json")
    assert project.places("--baseline", "base.json", "--warn", "garbled") == []


@pytest.mark.posix
@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "fail", "status", "levels"),
    [
        (ARTICLE, "true", 0, ["warning"]),
        (BOTH, "true", 1, ["warning", "error"]),
        (BOTH, "false", 0, ["warning", "warning"]),
    ],
)
def test_the_action_fails_only_for_an_error(project, tmp_path, text, fail, status, levels):
    action = yaml.safe_load((Path(__file__).parents[2] / "action.yml").read_bytes())
    (script,) = [step["run"] for step in action["runs"]["steps"] if step.get("id") == "lint"]
    project.write("a.md", text)
    runner = {"RUNNER_TEMP": str(tmp_path), "GITHUB_OUTPUT": str(tmp_path / "outputs")}
    done = shell(script, COHERLINT="coherlint", FAIL=fail, SARIF="true", CHANGED_ONLY="", **runner)
    assert (done.returncode, re.findall(r"(?m)^::(\w+) ", done.stdout)) == (status, levels)
    (run,) = json.loads((tmp_path / "coherlint.sarif").read_bytes())["runs"]
    assert [result["level"] for result in run["results"]] == levels


def test_json_gives_the_percentile_beside_a_score(project, monkeypatch):
    monkeypatch.setattr("coherlint.findings.percentile", lambda score, _: score and 0)
    project.write("a.md", CLEAN)
    project.write("b.md", "# Title\n")
    files = project.run("--format", "json", "--no-cache").files
    assert files["a.md"]["percentile"] == 0 and "percentile" not in files["b.md"]
