"""The lists of formats that other programs read, against the registry."""

import json
import re
from pathlib import Path

import pytest
import yaml

from coherlint.readers import READERS, reader_for

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("hook", yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_bytes()))
def test_the_hooks_take_the_registrys_suffixes(hook):
    listed = re.fullmatch(r"\(\?i\)\\\.\((.*)\)\$", hook["files"])[1].split("|")
    assert {f".{name}" for name in listed} == {s for r in READERS if r.in_hooks for s in r.suffixes}


def test_the_extension_starts_for_the_registrys_languages():
    events = json.loads((ROOT / "lsp/vscode/package.json").read_bytes())["activationEvents"]
    names = {re.sub("^on(Language|Notebook):", "", event) for event in events}
    assert names == {name for reader in READERS for name in reader.language_ids}


@pytest.mark.parametrize(
    ("filename", "language", "name"),
    [
        ("a.MD", "", "Markdown"),
        ("a.md", "plaintext", "Markdown"),
        ("a.md", "mdx", "MDX"),
        ("a.mdx", "markdown", "MDX"),
        ("untitled", "markdown", "Markdown"),
        ("untitled", "latex", "LaTeX"),
        ("README", "", "plain text"),
    ],
)
def test_the_suffix_decides_unless_the_editor_knows_better(filename, language, name):
    assert reader_for(filename, language).name == name
