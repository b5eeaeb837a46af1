import json
import re
import shutil
from dataclasses import replace
from itertools import pairwise

import pytest
from rich.cells import cell_len

from coherlint import Linter
from coherlint.models.folder import BUNDLED
from coherlint.reports.reporter import Tally
from coherlint.reports.sarif import Sarif
from pages import (
    CLEAN,
    CUT_OFF,
    HOSTILE_NAME,
    HOSTILE_PAGE,
    LOST_WORD,
    REPEAT,
    SECOND_REPEAT,
    SLIPPED,
    TWICE,
)


def test_full_report(project):
    project.write(
        "docs/a.md", "> Keys live in the 東京 vault. Keys live in the\n> 東京 vault. Ask first.\n"
    )
    project.write("docs/b.md", CLEAN + "\nDie Tür ist nicht offen.\n")
    assert (
        project.run().out
        == """\
docs/a.md:1:30: repeated This sentence repeats the one on line 1.
   |
 1 | > Keys live in the 東京 vault. Keys live in the
   |   ---------------------------- ^^^^^^^^^^^^^^^^
 2 | > 東京 vault. Ask first.
   |   ^^^^^^^^^^^
   |
   = Keep the better copy and delete the other.

1 finding in 1 of 2 files: 1 repeated. Skipped 1 paragraph not in English.
To see the evidence for a finding, run coherlint explain FILE:LINE.
To suppress a finding, put <!-- coherlint-disable-next repeated --> above its paragraph.
To accept all present findings, use --write-baseline FILE.
"""
    )


def test_the_full_report_says_which_option_applies_each_fix(project):
    project.write("a.md", f"{REPEAT}\nSign it with the the key.\n")
    out = project.run().out
    assert "   = --fix --unsafe-fixes: Delete the repeated sentence\n" in out
    assert '   = --fix: Delete one "the"\n' in out
    assert "\n--fix mends 1 finding, and --unsafe-fixes 1 more.\n" in out


def test_long_lines_wrap_with_the_underline_beneath_the_fault(project):
    sentence = "Each " + "very long and winding " * 8 + "line is wrapped."
    project.write("a.md", f"{sentence} {sentence}")
    rows = project.run().out.splitlines()
    underlined = [
        above[match.start() : match.end()]
        for above, row in pairwise(rows)
        for match in re.finditer(r"\^+", row)
    ]
    assert " ".join(underlined) == sentence
    assert max(map(cell_len, rows)) <= 100


def test_concise_and_github(project):
    project.write("a.md", REPEAT)
    message = "This sentence repeats the one on line 3."
    assert project.run("--format", "concise").out == f"a.md:3:34: repeated {message}\n"
    assert project.run("--format", "github").out == (
        "::error file=a.md,line=3,endLine=3,col=34,endColumn=66,title=coherlint (repeated)::"
        f"a.md:3:34: {message} Keep the better copy and delete the other.\n"
    )


def test_json(project):
    def span(start, end):
        return {"start": {"line": 3, "column": start}, "end": {"line": 3, "column": end}}

    project.write("a.md", REPEAT)
    report = json.loads(project.run("--format", "json").out)
    assert report["version"] == 1 and re.fullmatch(r"\S+ [0-9a-f]{12}", report["model"])
    assert report["files"][0]["findings"] == [
        {"rule": "repeated", "message": "This sentence repeats the one on line 3.", "score": 0}
        | {"severity": "error"}
        | span(34, 66)
        | {"window": span(1, 111), "related": span(1, 33)}
        | {
            "fix": {
                "title": "Delete the repeated sentence",
                "safe": False,
                "edits": [span(33, 66) | {"text": ""}],
            }
        }
    ]


def test_heat_map_shows_each_sentence_with_its_line_and_score(project):
    project.write("a.md", CLEAN)
    out = project.run("score", "a.md").out
    assert re.match(r"a\.md: score 0\.\d\d(, .* published pages)?\n", out)
    assert re.findall(r"^ +(\d)   [01]\.\d\d [█·]{8} ", out, re.M) == ["3", "3", "4", "6", "6"]


@pytest.mark.parametrize(
    ("text", "options", "red"),
    [
        (SLIPPED, [], [LOST_WORD]),
        (CLEAN, [], []),
        (SLIPPED, ["--ignore", "garbled"], []),
        (f"<!-- coherlint-disable-file -->\n\n{SLIPPED}", [], []),
    ],
)
def test_a_sentence_is_red_only_where_a_finding_is_raised(project, text, options, red):
    project.write("a.md", text)
    html = project.run("score", "--format", "html", *options, "a.md").out
    starts = re.findall(r'<span class="poor"[^>]*>([^<]+)', html)
    assert len(starts) == len(red) and all(map(str.startswith, red, starts))
    assert "Amber" in html
    out = project.run("score", *options, "a.md").out
    assert out.count("[garbled]") == len(red) and "Red: " in out and "A window is" in out
    assert out.count('= "be" seems to be missing') == len(red)


def test_a_sentence_is_amber_just_above_its_threshold(linter, project):
    (finding,) = linter.check(SLIPPED).findings
    model = shutil.copytree(BUNDLED, project.root / ".model")
    manifest = json.loads((model / "model.json").read_bytes())

    limit = manifest["thresholds"]["normal"]["tagger"]
    manifest["thresholds"]["normal"] = {}
    own_odds = limit / (1 - limit) * finding.score / (1 - finding.score)

    def marks(factor):
        manifest["thresholds"]["normal"]["tagger"] = 1 / (1 + 1 / (factor * own_odds))
        (model / "model.json").write_text(json.dumps(manifest))
        (sentence,) = [s for s in Linter(model).score(SLIPPED).sentences if s.text == LOST_WORD]
        return sentence.reported_by, sentence.nearly_reported_by

    assert [*map(marks, (1.1, 0.9, 0.3))] == [(("garbled",), ()), ((), ("garbled",)), ((), ())]


@pytest.mark.posix
def test_text_and_file_names_cannot_act_in_a_terminal_or_a_log(project):
    project.write(HOSTILE_NAME, HOSTILE_PAGE)
    for arguments in (
        ["check"],
        ["--format", "concise"],
        ["score"],
        ["--format", "json"],
        ["--format", "gitlab"],
        ["--statistics"],
    ):
        result = project.run(*arguments, HOSTILE_NAME, "gone\x1b[2J\n::error::.md")
        assert result.out
        assert not re.search(r"[\x1b\x07\u202e]|##\[|^\s*::", result.out + result.err, re.M)
    assert "[bold]" in project.run("score").out
    lines = project.run("--format", "github", "--select", "repeated").out.splitlines()
    assert [line.partition(",endLine")[0] for line in lines] == [
        f"::error file=%3A%3Awarning x%2C%1B[2J%0A<b>%25.md,line={number}" for number in (1, 3)
    ]


def test_gitlab_gives_each_finding_a_fingerprint_that_survives_moved_lines(project):
    def issues(text):
        project.write("docs/a.md", text)
        project.write("docs/b.md", text)
        return json.loads(project.run("--format", "gitlab", "./docs").out)

    twice = f"{REPEAT}\n---\n\n{TWICE} {TWICE}\n"
    before, after = issues(twice), issues(f"{CLEAN}\n{twice}")
    assert len({issue["fingerprint"] for issue in before}) == 4
    assert [issue["fingerprint"] for issue in before] == [issue["fingerprint"] for issue in after]
    assert before[0]["location"] == {"path": "docs/a.md", "lines": {"begin": 3, "end": 3}}
    assert (before[0]["check_name"], before[0]["severity"]) == ("repeated", "major")
    assert before[0]["description"].startswith("This sentence repeats the one on line 3.")
    assert issues(CLEAN) == []


def test_statistics_count_by_rule_and_by_file(project):
    project.write("a.md", REPEAT)
    project.write("b.md", CUT_OFF + SECOND_REPEAT)
    project.write("c.md", CLEAN)
    options = "--statistics", "--select", "repeated,truncated,miscount"
    result = project.run(*options)
    assert result.status == 1 and [" ".join(row.split()) for row in result.out.splitlines()] == [
        "findings rule files safe fixes other fixes",
        "2 repeated 2 0 2",
        "1 truncated 1 0 0",
        "0 miscount 0 0 0",
        "off off-topic, out-of-order, garbled, weak-flow, connective, contradiction, dead-reference, duplicate, empty-section, grammar, leftover, stale-name, terminology, unbalanced",
        "",
        "findings file",
        "2 b.md (1 truncated, 1 repeated)",
        "1 a.md (1 repeated)",
        "",
        "3 findings in 2 of 3 files: 2 repeated, 1 truncated.",
    ]
    counts = json.loads(project.run(*options, "--format", "json").out)
    assert counts["files"] == {"b.md": {"truncated": 1, "repeated": 1}, "a.md": {"repeated": 1}}
    assert counts["rules"]["repeated"] == {
        "findings": 2,
        "files": 2,
        "safe_fixes": 0,
        "unsafe_fixes": 2,
    }
    project.run("--write-baseline", "base.json")
    hidden = project.run(*options, "--baseline", "base.json")
    assert hidden.status == 0 and "The baseline hides 3 findings." in hidden.out


def test_sarif_places_a_finding_and_owns_up_to_errors(project):
    project.write("a b.md", REPEAT)
    (run,) = json.loads(project.run("--format", "sarif", "a b.md", "gone.md").out)["runs"]
    (result,) = run["results"]
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%20b.md"},
        "region": {"startLine": 3, "startColumn": 34, "endLine": 3, "endColumn": 66},
    }
    assert result["message"]["text"].endswith("[the other copy](1).")
    assert result["relatedLocations"][0]["id"] == 1
    (replacement,) = result["fixes"][0]["artifactChanges"][0]["replacements"]
    assert replacement["deletedRegion"]["startColumn"] == 33
    assert run["invocations"][0]["executionSuccessful"] is False


def test_sarif_doubles_braces_in_messages_and_nowhere_else(project):
    project.write("a.md", "# Guide\n\nCall it first.\n\n## Route {0} of it\n")
    (run,) = json.loads(project.run("--format", "sarif", "a.md", "{gone}[a](1).md").out)["runs"]
    (error,) = run["invocations"][0]["toolExecutionNotifications"]
    assert error["message"]["text"] == r"{{gone}}\[a\](1).md: no such file or folder"
    assert "Route {{0}} of it" in run["results"][0]["message"]["text"]

    report = Linter().check("Use the the key.", "a.md")
    (finding,) = report.findings
    edit = finding.fix.edits[0]._replace(text="{1}")
    fix = replace(finding.fix, title="Write {1}", edits=(edit,))
    sarif = Sarif("", 100)
    sarif.page(replace(report, findings=[replace(finding, fix=fix)]))
    (written,) = json.loads(*sarif.end(Tally()))["runs"][0]["results"][0]["fixes"]
    assert written["description"] == {"text": "Write {{1}}"}
    assert written["artifactChanges"][0]["replacements"][0]["insertedContent"] == {"text": "{1}"}


@pytest.mark.parametrize("form", ["github", "sarif"])
def test_paths_for_github_start_at_the_repository(project, monkeypatch, form):
    project.git("init")
    page = project.write("site/docs/a.md", REPEAT)
    monkeypatch.chdir("site")
    for path in ("docs", page):
        out = project.run("--format", form, path).out
        assert set(re.findall(r'(?:file=|"uri": "|\)::)([^,":]+)', out)) == {"site/docs/a.md"}


def test_words_quoted_in_a_message_stay_text(project):
    project.write("a.md", "# A\n\nText.\n\n## 5%0A \x1b[2J ##[x] [y\\]z\n\n# B\n\nText.\n")
    for form in ("full", "concise", "github"):
        out = project.run("--format", form).out
        assert "empty-section" in out and not re.search(r"\x1b|##\[", out)
    assert "5%250A" in out
    (result,) = json.loads(project.run("--format", "sarif").out)["runs"][0]["results"]
    assert re.findall(r"(?<!\\)\]\((\d)\)", result["message"]["text"]) == ["1"]
