import pytest

from coherlint.document.listings import listing_kind
from coherlint.readers import read
from pages import CLEAN, PASTED, REPEAT


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("# [1.2.0] - 2024-05-01\n\n## Fixed\n\nIt works.", "changelog"),
        ("# relay 2.0.1 (March 3rd, 2024)\n\nIt works.", "changelog"),
        ("# 1.2.3 Installing it\n\nIt works.", None),
        ("# 1.2.3" + "-" * 400 + " x\n\nIt works.", "changelog"),
        ("Copyright (c) 2024. Permission is hereby granted, without warranty.", "licence"),
        (CLEAN.replace("Caching", "Renewing your license"), None),
        ("- [One](a.md)\n- [Two](b.md)", "reading list"),
        ("[1] A. Roe. On Queues. ACM, 1999.\n\n[2] B. Doe. On Jobs. IEEE, 2004.", "reading list"),
    ],
)
def test_a_section_is_judged_by_its_text(text, kind):
    assert listing_kind(read(text).sections[-1]) == kind


@pytest.mark.parametrize(
    "heading", ["Renewing your license", "Table of contents\n\n## Tokens", "1.2.0"]
)
def test_no_name_hides_a_repeat(linter, heading):
    assert linter.check(REPEAT.replace("Tokens", heading, 1), "history.md").findings


def test_the_summary_counts_the_sections_that_the_model_left_alone(project):
    project.write("a.md", PASTED.replace("Caching", "1.2.0"))
    assert "Only exact checks ran in 1 section of changelogs" in project.run().out
