"""The findings that GitHub shows no annotation for."""

import html
import re

import pyromark
import pytest

from coherlint.reports.job_summary import append_findings

GITHUB = "--format", "github", "--select", "garbled,grammar"


def faults(count):
    return "".join(f"Sign it with the the key {number}.\n\n" for number in range(count))


@pytest.fixture
def summary(tmp_path, monkeypatch):
    (path := tmp_path / "summary").write_bytes(b"Earlier words.")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(path))
    return path


def test_ten_findings_need_no_summary(project, summary):
    project.write("a.md", faults(10))
    assert "::notice" not in project.run(*GITHUB).out
    assert summary.read_bytes() == b"Earlier words."


def test_findings_past_the_tenth_of_a_run_are_listed(project, summary):
    project.write("a.md", faults(9))
    project.write("b.md", faults(3))
    *annotations, notice = project.run(*GITHUB).out.splitlines()
    assert len(annotations) == 12 and notice.endswith("the job's summary for 2 more findings.")
    text = summary.read_text(encoding="utf-8")
    assert text.startswith("Earlier words.\n### coherlint: 2 findings")
    assert re.findall(r"(\S+:\d+):\d+: \w+ ", text) == ["b.md:3", "b.md:5"]


def test_the_log_serves_where_the_summary_cannot_be_written(project, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "missing/summary")
    project.write("a.md", faults(11))
    result = project.run(*GITHUB)
    assert result.status == 1 and result.out.endswith("this step's log for 1 more finding.\n")


def test_users_text_stays_text(summary):
    findings = ["```", "<img src=x> ![a](b) *c* @team | d", "e\n\n# f\r</pre>"]
    append_findings(summary, findings)
    page = pyromark.html(summary.read_text(encoding="utf-8"))
    assert re.findall(r"<(\w+)", page) == ["p", "h3", "pre", "code"]
    assert "\n".join(findings[:2]) in html.unescape(page)


def test_the_summary_stays_within_the_size_that_github_takes(summary):
    summary.write_bytes(b"x" * 500_000)
    append_findings(summary, ["é" * 100] * 6000)
    text = summary.read_text(encoding="utf-8")
    assert summary.stat().st_size <= 2**20
    assert text.endswith(f"The step's log has {6000 - text.count('é' * 100)} more.\n")
