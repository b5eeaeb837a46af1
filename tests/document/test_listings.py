import pytest

from coherlint.document.listings import listing_kind
from coherlint.readers import read
from pages import CLEAN, PASTED, REPEAT, SLIP

LINK = "- [One](https://a.example)\n"
CITATIONS = "[1] A. Roe. On Queues and Their Workers. ACM, 1999.\n\n" * 3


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
        ("**Talks**\n\n- [One](a.md)\n- [Two](b.md)", "reading list"),
        (f"These informed the design.\n\n{CITATIONS}", "reading list"),
        (f"{CLEAN}\n{CITATIONS}", None),
        (f"{CLEAN}\n" + "- [One](a.md)\n" * 9, None),
        ("**Endpoint:** `POST /start`\n\n**Returns:** `200`\n\nStarts a job.", None),
        ("- **Type:** `int`\n- **Default:** `0`", None),
        ("`GET /jobs`\n\n`POST /jobs`\n\n*Both need a token.*", None),
        ("**Takes:** [`Job`](a.md)\n\n**Gives:** [`Id`](b.md)\n\nIt puts the job in line.", None),
        ("# API v2.0.0\n\nIt works.", None),
        ("# v1.0\n\n## Start a job\n\nIt works.", None),
        ("# 2024-05-01\n\n## Start a job\n\nIt works.", None),
        ("# 1.2.0\n\n## Fixed\n\nIt works.", "changelog"),
        ("# 1.2.0\n\n## Server\n\n- Fix a leak.\n- It is faster.", "changelog"),
        ("# Changelog\n\n## relay 1.2.0\n\nIt works.", "changelog"),
        ("# 2.1.3 Decoding\n\nIt works.", None),
        ("# Section 2.1.3\n\n- Add the key.", None),
        ("# 127.0.0.1\n\nIt works.", None),
        ("# 1.2.3.4\n\nIt works.", "changelog"),
        ("It lists the warranties. Each warranty has an end date.", None),
        ("It revokes this license, and tells the copyright holder.", None),
        ("This License gives no warranty.", "licence"),
    ],
)
def test_a_section_is_judged_by_its_text(text, kind):
    assert listing_kind(read(text).sections[-1]) == kind


@pytest.mark.parametrize(
    "heading", ["Renewing your license", "Table of contents\n\n## Tokens", "1.2.0"]
)
def test_no_name_hides_a_repeat(linter, heading):
    assert linter.check(REPEAT.replace("Tokens", heading, 1), "history.md").findings


def test_the_summary_names_the_sections_that_the_model_left_alone(project):
    project.write("a.md", PASTED.replace("Caching", "1.2.0"))
    project.write("b.md", "".join(f"# 1.{n}.0\n\nIt has {n} more.\n\n" for n in range(5)))
    assert project.run().out.splitlines()[-1] == (
        "Only exact checks ran in 6 sections of changelogs, licences or reading lists: "
        'a.md:3 "1.2.0" (changelog), b.md:3-19 (changelog, 5 sections).'
    )
    assert "Only exact" not in project.run("--select", "leftover").out


def test_json_lists_the_sections_that_the_summary_has_no_room_for(project):
    for number in range(12):
        project.write(f"{number:02}.md", f"# Links\n\n{LINK * 2}")
    assert project.run().out.endswith(
        '09.md:3 "Links" (reading list), and more, which --format json lists.\n'
    )
    assert project.run("--format", "json").files["11.md"]["listings"] == [
        {"kind": "reading list", "title": "Links", "start": {"line": 3, "column": 3}}
    ]


def test_a_title_in_the_summary_is_inert(project):
    project.write("a.md", f"# A \x1b[2J ##[error]\n\n{LINK * 2}")
    out = project.run().out
    assert "reading list)" in out and "\x1b" not in out and "##[" not in out


def test_a_slip_in_an_api_reference_is_found(linter):
    text = f"## Start\n\n**Endpoint:** `POST /start`\n\n**Returns:** `200`\n\n{SLIP}\n"
    report = linter.check(text)
    assert ([finding.text for finding in report.findings], report.listings) == ([SLIP], [])
