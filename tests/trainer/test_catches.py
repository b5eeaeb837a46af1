"""The measurement of planted faults against false alarms."""

import json
from itertools import islice

import pytest

from coherlint.models.passages import section_units
from coherlint.readers import read
from coherlint_trainer.cli import main
from coherlint_trainer.evaluation.planted import MEASURED, Planter
from coherlint_trainer.files import read_rows
from coherlint_trainer.pipeline import SAMPLE_DATA

PAGES = SAMPLE_DATA / "docs/train.jsonl"


@pytest.mark.parametrize("family", MEASURED)
def test_a_plant_changes_the_sentences_that_it_names_and_no_others(family):
    rows = list(read_rows(PAGES))
    originals = {row["markdown"]: read(row["markdown"]) for row in rows}
    plants = list(islice(Planter(rows).plants(family), 10))
    assert plants
    for plant in plants:
        pairs = zip(originals[plant.page.source.text].sections, plant.page.sections, strict=True)
        ((before, after),) = [pair for pair in pairs if pair[0] != pair[1]]
        old, new = ([unit.text for unit in section_units(s)] for s in (before, after))
        kept = iter(old)
        assert after is plant.section and plant.changed
        assert all(text in kept for at, text in enumerate(new) if at not in plant.changed)
        assert all(old[at : at + 1] != [new[at]] for at in plant.changed)


def test_catches_counts_more_faults_at_a_higher_sensitivity(project):
    result = json.loads(
        project.run("catches", "bundled", "--pages", PAGES, "--count", "6", command=main).out
    )
    low, high = (result["sensitivities"][level]["caught"] for level in ("low", "high"))
    assert set(result["planted"].values()) == {6}
    assert all(low[family]["value"] <= high[family]["value"] for family in MEASURED)
    assert sum(low[f]["value"] for f in MEASURED) < sum(high[f]["value"] for f in MEASURED)


@pytest.mark.parametrize(
    ("arguments", "cause"), [([], "either --data or --pages"), (["--pages", "."], "no paragraph")]
)
def test_catches_says_what_it_lacks(project, arguments, cause):
    project.write("a.md", "# Title\n\nOne sentence is all that this page has.\n")
    result = project.run("catches", "bundled", *arguments, command=main)
    assert result.status == 2 and cause in result.err
