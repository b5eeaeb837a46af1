"""A page's score must fall when the page is damaged."""

import math
from random import Random

import pytest

from pages import ESSAY, FOREIGN_PARAGRAPH, HOW_TO, joined


def sentences_shuffled(paragraphs):
    sentences = [sentence for paragraph in paragraphs for sentence in paragraph]
    supply = iter(Random(0).sample(sentences, len(sentences)))
    return [[next(supply) for _ in paragraph] for paragraph in paragraphs]


@pytest.mark.parametrize("paragraphs", [HOW_TO, ESSAY], ids=["how-to", "essay"])
@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda p: p[::-1], id="paragraphs reversed"),
        pytest.param(lambda p: [p[2], p[0], p[3], p[1]], id="paragraphs shuffled"),
        pytest.param(lambda p: [*p[:2], FOREIGN_PARAGRAPH, *p[3:]], id="foreign paragraph"),
        pytest.param(lambda p: [*p[:2], p[1], *p[2:]], id="paragraph repeated"),
        pytest.param(lambda p: [p[0], p[1][::-1], *p[2:]], id="one paragraph reversed"),
        sentences_shuffled,
    ],
)
def test_damage_lowers_the_score(linter, paragraphs, damage):
    sound, damaged = (linter.score(joined(p)).score for p in (paragraphs, damage(paragraphs)))
    assert 0 < damaged < sound < 1


@pytest.mark.parametrize(
    "damaged",
    [HOW_TO[::-1], [*HOW_TO[:2], FOREIGN_PARAGRAPH, *HOW_TO[2:]]],
)
def test_damage_in_one_section_lowers_the_score_of_its_page(linter, damaged):
    def score(second):
        return linter.score(f"# Trees\n\n{joined(ESSAY)}\n# Restoring\n\n{joined(second)}").score

    assert score(damaged) < score(HOW_TO)


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda s: s[::-1], id="reversed"),
        pytest.param(lambda s: [*s[:3], FOREIGN_PARAGRAPH[0], *s[4:]], id="foreign"),
        pytest.param(lambda s: [*s, s[-1]], id="repeated"),
    ],
)
def test_a_list_of_sentences_scores_above_its_damaged_copy(linter, damage):
    sound = [*ESSAY[0], *ESSAY[1]]
    best, other = linter.score_documents([sound, damage(sound)])
    assert other < best


@pytest.mark.parametrize("seed", range(12))
def test_any_shape_of_page_has_a_score_in_range(linter, seed):
    rng, pieces = Random(seed), [*ESSAY[0], "`x`", "- Yes", "# Title", "A.", "...", "    code", "1"]
    parts = [rng.choice(pieces) + rng.choice([" ", "\n\n"]) for _ in range(rng.randint(0, 9))]
    report, (listed,) = linter.score("".join(parts)), linter.score_documents([parts])
    assert (report.score is None) == (not report.windows)
    for score in (report.score, listed, *(s.score for s in report.sentences)):
        assert score is None or (math.isfinite(score) and 0 <= score <= 1)
