"""A result never depends on what was remembered from earlier texts of the page."""

from random import Random

import pytest

from coherlint import Linter
from coherlint.document import Document
from coherlint.document.memo import Memo
from coherlint.pipeline import Options, check
from coherlint.readers import read
from coherlint.readers.markdown import pieces
from coherlint.rules.registry import RULES
from pages import CLEAN, CUT_OFF, MISPLACED, REPEAT, SLIP, converted

PAGE = "\n".join([
    MISPLACED,
    "## Links\n\nSee [the guide][guide] and [caching](#caching).[^age] It is in the the vault.\n",
    "- Set `max_retries` first (and then\n- Run it\n\n```sh\n# a comment\nmax_retry=3\n```\n",
    REPEAT,
    CLEAN,
    f"## Notes\n\n{SLIP} TODO: say why.\n\n[guide]: guide.md\n[^age]: An hour.\n",
    CUT_OFF,
])  # fmt: skip
TYPED = [
    *("the ", "a apple ", "Relay ", " ", ".", "(", '"', "`", "*", "é", "\n", "\n\n", "    "),
    *("\n# New\n", "\n## Links\n", "\n```\n", "\n<!--\n", "-->", "\n> ", "\n- ", "\n---\n"),
    *("\n[guide]: other.md#x\n", "[^age]", "\n<div>\n", "\n!!! note\n", "\n<pre>\n", "\n$$\n"),
    "\n<!-- coherlint-disable -->\n",
]


def edited(text, rng):
    start = rng.randrange(len(text))
    end = min(len(text), start + rng.choice([0, 0, 1, 8, 200]))
    moved = text[(at := rng.randrange(len(text))) : at + 150]
    return text[:start] + rng.choice([*TYPED, "", "", moved, moved]) + text[end:]


def texts(name, seed, count):
    text, rng = converted(PAGE, name), Random(seed)
    for _ in range(count):
        text = edited(text, rng)
        yield text


@pytest.mark.parametrize("name", ["a.md", "a.mdx", "a.rst", "a.adoc", "a.txt"])
def test_exact_checks_find_the_same_after_any_edits(name):
    options, outcomes = Options(RULES, "high"), set()
    for seed in range(4):
        memo = Memo()
        for text in texts(name, seed, 20):
            warm, cold = (check(read(text, name, own), name, options) for own in (memo, None))
            memo.forget_unused()
            assert warm.decisions == cold.decisions
            assert parts(warm.page.document) == parts(cold.page.document)
            outcomes |= {candidate.rule for candidate in warm.reported}
    assert len(outcomes) > 4


@pytest.mark.slow
def test_the_model_finds_and_scores_the_same_after_any_edits():
    linter, memo = Linter(cache=False, sensitivity="high"), Memo()
    for text in texts("a.md", 0, 30):
        assert linter.find(text, "a.md", memo=memo) == linter.find(text, "a.md")
        memo.forget_unused()
    assert linter.find(text, "a.md", memo=memo) == Linter(cache=False, sensitivity="high").find(
        text, "a.md"
    )


def parts(document: Document):
    words = [sentence.words for sentence in document.sentences]
    return (
        document.sections,
        words,
        document.links,
        document.code,
        document.lists,
        document.headings,
    )


def test_a_page_reads_the_same_in_pieces_as_whole(monkeypatch):
    def uncut(text, mdx):
        own = masked(text, mdx)
        own.headings.clear()
        return own

    samples, masked = (
        [text for seed in range(20) for text in texts("a.md", seed, 10)],
        pieces._masked,
    )
    in_pieces = [parts(read(text)) for text in samples]
    monkeypatch.setattr(pieces, "_masked", uncut)
    assert [parts(read(text)) for text in samples] == in_pieces


def test_an_edit_costs_only_its_section_and_nothing_piles_up(linter, monkeypatch):
    def counted(start, text, *rest):
        seen.append(text)
        return read_piece(start, text, *rest)

    seen, read_piece, memo, sizes = [], pieces._read_piece, Memo(), []
    monkeypatch.setattr(pieces, "_read_piece", counted)
    for number in range(4):
        seen.clear()
        text = PAGE.replace("Our bakery", f"Our {'old ' * number}bakery")
        linter.find(text, "a.md", memo=memo, on_disk=False)
        memo.forget_unused()
        sizes.append(len(memo))
    assert [piece.partition("\n")[0] for piece in seen] == ["# Bread"]
    assert len(set(sizes)) == 1
