"""Adding a phrase to a settings file changes nothing else in it."""

import random
import re
import tomllib

import pytest

from coherlint.document import Source
from coherlint_lsp.settings_edits import accepting

OVERRIDE = '[[overrides]]\npaths = ["a"]\naccept = ["b"]\n'


@pytest.mark.parametrize(
    "marked",
    [
        '«accept = ["new"]\n»',
        'ignore = []«\naccept = ["new"]»',
        f'# Ours\nignore = []  # why«\naccept = ["new"]»\n\n# The API\n{OVERRIDE}',
        f'«accept = ["new"]\n\n»# The API\n{OVERRIDE}',
        f'#:schema s.json«\naccept = ["new"]»\n{OVERRIDE}',
        'accept = [«"new"»]',
        '"accept"=[ \'a]\'«, "new"» ] # ]\n',
        '# accept = ["old"]\naccept = ["a"«, "new"»,]\n',
        'accept = [\n    "a", # one\n    "#b"«,»  # two«\n    "new"»\n]\n',
        'accept = [\n\t"a",«\n\t"new",»\n\t# "b",\n]\n',
        'accept = [\n  """a"""«,\n  "new"»\n]\n',
        'accept = [  # none yet«\n  "new",»\n]\n',
        '[tool.coherlint]  # prose«\naccept = ["new"]»\nignore = []\n\n# Code\n[tool.ruff]\nx = nan\n',
        '[[a]]\naccept = ["x"]\n[tool.coherlint]\naccept = ["a"«, "new"»]\n[[a]]\n',
        'x = """\n[tool.coherlint]\n"""\n[ tool . "coherlint" ]«\naccept = ["new"]»',
        '[tool]\ncoherlint.ignore = []«\ncoherlint.accept = ["new"]»\n',
        '[tool]\ncoherlint = { «accept = ["new"], »ignore = [] }\n',
        '[[tool.coherlint.overrides]]\npaths = []\n«\n[tool.coherlint]\naccept = ["new"]\n»',
    ],
)
def test_the_phrase_goes_where_a_person_would_put_it(marked):
    before = re.sub("(?s)«.*?»", "", marked)
    assert Source(before).edited(accepting(before, "new")).text == re.sub("[«»]", "", marked)


@pytest.mark.parametrize("text", ["accept = [", 'accept = "a"', 'accept = ["new"]', "[tool.x]"])
def test_no_edit_of_a_file_that_is_broken_or_has_the_phrase(text):
    assert accepting(text, "new") is None


def test_any_phrases_are_read_back_as_they_were_added():
    choose = random.Random(0)
    phrases = {"".join(choose.choices("a \"'\\#],\n\x7f\x1b🚀\u2028", k=6)) for _ in range(60)}
    text = ""
    for phrase in sorted(phrases):
        text = Source(text).edited(accepting(text, phrase)).text
    assert tomllib.loads(text) == {"accept": sorted(phrases)}
