"""A related place in another file, in the formats whose paths start at the repository's root."""

import json
from dataclasses import replace

import pytest

from coherlint.reports.related import description
from pages import REPEAT

PARAGRAPH = (
    "The scheduler retries each failed job three times before it gives up. It waits a minute "
    "between the attempts, and writes each failure to the log of the worker that ran the job.\n"
)


@pytest.fixture
def run(project, monkeypatch):
    project.git("init")
    project.write("site/docs/a.md", f"# Jobs\n\n{PARAGRAPH}")
    project.write("site/docs/b.md", f"# Retries\n\nRead this first.\n\n{PARAGRAPH}")
    monkeypatch.chdir("site/docs")
    return lambda form: project.run("--select", "duplicate", "--format", form).out


def test_sarif(run):
    (result,) = json.loads(run("sarif"))["runs"][0]["results"]
    other = result["relatedLocations"][0]["physicalLocation"]
    assert (other["artifactLocation"]["uri"], other["region"]["startLine"]) == ("site/docs/a.md", 3)
    assert "in site/docs/a.md:3" in result["message"]["text"]


def test_github(run):
    assert "file=site/docs/b.md,line=5" in (line := run("github")) and "in site/docs/a.md:3" in line


def test_gitlab(run):
    (issue,) = json.loads(run("gitlab"))
    assert issue["other_locations"] == [{"path": "site/docs/a.md", "lines": {"begin": 3, "end": 3}}]
    assert "in site/docs/a.md:3" in issue["description"]


def test_the_other_file_is_named_even_if_the_message_leaves_it_out(linter):
    (finding,) = linter.with_rules(select=["repeated"]).check(REPEAT).findings
    assert description(replace(finding, related_path="b.md")).endswith("The other copy: b.md:3")
