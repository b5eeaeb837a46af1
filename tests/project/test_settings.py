"""The settings that apply to a file."""

import pytest

from pages import REPEAT


def test_the_nearest_file_wins_then_overrides_then_options(project):
    project.write("pyproject.toml", '[tool.coherlint]\nignore = ["repeated"]')
    project.write("plain/pyproject.toml", '[project]\nname = "uses-coherlint"')
    project.write("own/.coherlint.toml", '[[overrides]]\npaths = ["api/**"]\nselect = ["garbled"]')
    for name in ("a.md", "plain/a.md", "own/a.md", "own/api/a.md"):
        project.write(name, REPEAT)
    assert project.places() == ["own/a.md:3"]
    assert project.places("--ignore", "garbled", "a.md") == ["a.md:3"]
    assert len(project.places("--config", "own/.coherlint.toml")) == 3


def test_settings_for_the_whole_run_as_windows_saves_them(project):
    project.write("coherlint.toml", 'format = "concise"\r\nexit-zero = true\r\n'.encode("utf-16"))
    project.write("a.md", REPEAT)
    result = project.run()
    assert (result.status, result.places) == (0, ["a.md:3"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('sensitivty = "low"', "unknown setting 'sensitivty'; did you mean 'sensitivity'?"),
        ('sensitivity = "hihg"', "did you mean 'high'?"),
        ('ignore = "repeated"', "ignore must be a list"),
        ("ignore = [1]", "ignore[0] must be a string"),
        ('ignore = ["repeats"]', "did you mean 'repeated'?"),
        ('warn = ["gramar"]', "unknown rule 'gramar'; did you mean 'grammar'?"),
        ('accept = "Polars"', "accept must be a list"),
        ('accept = ["Polars", " "]', "accept must not hold an empty phrase"),
        ('[[overrides]]\npaths = ["a"]\naccept = [1]', "accept[0] must be a string"),
        ("threads = 0", "between 1 and"),
        ("threads = true", "a whole number"),
        ("version = 2", "reads version 1"),
        ('[[overrides]]\nignore = ["garbled"]', "needs paths"),
        ('exclude = ["!"]', "not a valid path pattern"),
        ("select = [", "not valid TOML"),
        ('write-baseline = "README.md"', "command line only"),
        ("fix = true", "command line only"),
        ('baseline = "/dev/null"', "the baseline is not a regular file"),
        ('model = "https://example.invalid/model"', "no such model folder"),
        ('model = "a\\u0000"', "NUL"),
    ],
)
def test_bad_settings_are_one_line_that_names_the_cause(project, text, cause):
    project.write("docs/coherlint.toml", text)
    project.write("docs/a.md", REPEAT)
    project.write("docs/b.md", REPEAT)
    result = project.run()
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert cause in result.err


@pytest.mark.parametrize("setting", ["exit-zero = true", "staged = true", 'format = "json"'])
@pytest.mark.parametrize(
    "paths", [("drafts/a.md", "guide/b.md"), ("guide/b.md", "drafts/a.md"), ()]
)
def test_a_pages_settings_hold_for_that_page_alone(project, setting, paths):
    project.git("init")
    project.write("drafts/coherlint.toml", setting)
    project.write("drafts/a.md", REPEAT)
    project.write("guide/b.md", REPEAT)
    result = project.run(*paths)
    assert result.status == 1 and "guide/b.md:3:34: repeated" in result.out


def test_extend_select_adds_up_and_select_means_just_its_rules(project):
    project.write("coherlint.toml", 'select = ["leftover"]\nextend-select = ["repeated"]')
    project.write("a.md", REPEAT + "\nIt needs a answer.\n")
    assert project.places() == ["a.md:3"]
    assert project.places("--extend-select", "grammar") == ["a.md:3", "a.md:5"]
    assert project.places("--select", "grammar") == ["a.md:5"]
