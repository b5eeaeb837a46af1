from random import Random

import pytest

from checks import exact_report, fixed, marked
from coherlint.document.memo import Memo
from coherlint.findings import report_of
from coherlint.index.facts import FactCache
from coherlint.index.files import Files
from coherlint.index.project import Index, Project
from coherlint.pipeline import Options, check
from coherlint.readers import read
from coherlint.rules.registry import RULES

ONLY = "--select", "terminology"
TYPESCRIPT = "The client is in TypeScript. It needs TypeScript 5. We like TypeScript.\n"


def thrice(sentence):
    return f"{sentence}\n\n" * 3


@pytest.mark.parametrize(
    "text",
    [
        f"{TYPESCRIPT}\n«Typescript» is optional. So is typescript.",
        f"{TYPESCRIPT}\n## Using «Typescript»\n\nInstall it.",
        f"{TYPESCRIPT}\nSee [the «Typescript» guide](https://example.com).",
        f"{TYPESCRIPT}\nIt uses «Typescript»'s compiler.",
        "Load a pretrained model. A «pre-trained» model is quick.",
        "The set-up is short. The set-up is done. Repeat the («setup») later.",
        "The filesystem is full. Check the filesystem. The «file\nsystem» is slow.",
        "Each data set is small. Load the data set. The «dataset» is cached.",
        "The dataset is small. Both datasets load. The «data sets» are cached.",
        thrice("It is written in Python.") + "Install «python» first.",
        thrice("It returns JSON.") + "Parse the «json» first.",
        thrice("It uses SHA-256.") + "Compute the «SHA256» first.",
        thrice("It is a rare use case.") + "That is one «use-case».",
        thrice("It is a command-line tool.") + "Get the «command line» tool.",
        thrice("It runs on macOS.") + "It needs «Macos» 12.",
        thrice("It is an open-source tool.") + "It is «opensource».",
    ],
)
def test_the_rarer_spelling_is_reported_once(text):
    assert marked("terminology", text) == text


@pytest.mark.parametrize(
    "text",
    [
        thrice("The setup is short.") + "You set up the agent first.",
        thrice("The rollback is quick.") + "You can roll back a release.",
        thrice("You log in first.") + "The login takes a moment.",
        TYPESCRIPT
        + "Install `typescript` from https://example.com/typescript or @types/typescript.",
        TYPESCRIPT + "Edit typescript.json, and pass --typescript.",
        TYPESCRIPT + "Install the typescript package.",
        TYPESCRIPT + 'The log says "Typescript not found".\n\n> I like Typescript.',
        TYPESCRIPT + "\n```\nTypescript\n```\n",
        TYPESCRIPT + "\n## 1.2.0 - 2024-01-05\n\n- Added Typescript types.",
        thrice("It uses webpack.") + "Webpack is quick.\n\n## Using Webpack With Care",
        thrice("It runs on macOS.") + "MacOS is fine.",
        thrice("Webhooks are sent at once.") + "You can have many webhooks.",
        thrice("The signup is short.") + "Click **Sign-up**, or see [The Sign-Up Form](a.md).",
        thrice("It is written in Go, with React.") + "Then go on, and react to errors.",
        thrice("Send a GET request.") + "You get an answer.",
        thrice("It is an open-source tool.") + "The tool is open source.",
        thrice("The tool is open source.") + "It is an open-source tool.",
        thrice("You can resign.") + "You can re-sign the package.",
        thrice("Anyone may be right.") + "Maybe any one of them is.",
        thrice("It has a namespace.") + "Give it a name. Space is short.",
        thrice("It needs SSH.") + "You can ssh into it.",
        thrice("It is a ReplicaSet.") + "A replica set keeps them running.",
    ],
)
def test_what_only_looks_like_two_spellings_passes(text):
    assert marked("terminology", text) == text


@pytest.mark.parametrize(
    ("name", "code"), [("page.rst", "``typescript``"), ("page.adoc", "`typescript`")]
)
def test_other_formats(name, code):
    text = f"{TYPESCRIPT}\nInstall {code}. It is a *«Typescript»* client.\n"
    assert marked("terminology", text, name) == text


def test_the_fix_is_unsafe_keeps_capitals_and_leaves_links():
    good = "A pretrained model loads. " * 4
    text = good + "Pre-trained ones are *pre-trained*. See [pre-trained models](a.md)."
    assert fixed("terminology", text) == text
    assert fixed("terminology", text, unsafe=True) == (
        good + "Pretrained ones are *pretrained*. See [pre-trained models](a.md)."
    )


def test_the_message_counts_both_spellings():
    text = f"{TYPESCRIPT}\nIt is a Typescript client. Typescript is optional."
    (finding,) = exact_report(text, rules=["terminology"]).findings
    assert finding.message == (
        'This term is "Typescript" 2 times in this page, but "TypeScript" 3 times, as on line 1.'
    )


@pytest.mark.parametrize(
    ("accepted", "text", "expected"),
    [
        ("Typescript", TYPESCRIPT + "It is a Typescript client.", ["TypeScript"]),
        ("Polars", "It reads with polars. Polars is quick.", ["polars"]),
        ("webpack", "Webpack is quick. It builds with webpack.", []),
        ("webpack", "It builds with Webpack.", ["Webpack"]),
        ("set-up", "The setup is short. You set up the set-up.", ["setup"]),
        ("data set", "Both datasets load.", ["datasets"]),
        ("open source", "It is an open-source tool.", []),
        ("log in", "The login is short.", []),
        ("Go", "Then go on.", []),
        ("", "It is fine.", []),
        ("Zürich", "It is in zürich.", []),
    ],
)
def test_an_accepted_spelling_prevails_whatever_the_counts(accepted, text, expected):
    checked = check(read(text), "text.md", Options(["terminology"], accepted=(accepted,)))
    assert [text[slice(*found.focus)] for found in checked.reported] == expected


def test_it_points_at_the_other_spelling_in_another_page(project):
    project.write("a.md", "# A\n\nIt is a Typescript client.\n")
    project.write("b.md", f"# B\n\n```\nTypeScript\n```\n\n{TYPESCRIPT}")
    for _ in ("fresh", "cached"):
        files = project.run("--format", "json", *ONLY).files
        assert [len(file["findings"]) for file in files.values()] == [1, 0]
    (finding,) = files["a.md"]["findings"]
    assert finding["message"].endswith('"TypeScript" 3 times, as in b.md:7.')
    assert (finding["related_path"], finding["related"]["start"]["column"]) == ("b.md", 18)
    project.write("b.md", TYPESCRIPT.replace("TypeScript", "Typescript"))
    assert project.places(*ONLY) == []


def test_an_excluded_page_has_no_say(project):
    project.write("a.md", "It is a Typescript client.\n")
    project.write("old/b.md", TYPESCRIPT)
    assert project.places(*ONLY) == ["a.md:1"]
    project.write("coherlint.toml", 'exclude = ["old"]\n')
    assert project.places(*ONLY) == []


def test_a_divided_project_is_reported_only_at_high_sensitivity(project):
    project.write("a.md", "It is a pre-trained model.\n\n" * 4)
    project.write("b.md", "It is a pretrained model.\n\n" * 5)
    assert project.places(*ONLY) == []
    assert project.places(*ONLY, "--sensitivity", "high") == ["a.md:1"]


def test_with_diff_the_new_place_is_reported(project):
    project.git("init")
    project.write("a.md", old := f"It is a Typescript client.\n\n{TYPESCRIPT}\nIt is small.\n")
    project.commit()
    project.write("a.md", f"{old}\nIt has Typescript types.\n")
    assert project.places("--diff", "HEAD", *ONLY) == ["a.md:7"]


def random_page(rng):
    terms = "file system,filesystem,file-system,GitHub,Github,Redis,redis,use case,use-case".split(
        ","
    )
    parts = ("It has a {}.", "{} is here.", "It is a {} tool.", "## The {}")
    return "\n\n".join(
        rng.choice(parts).format(rng.choice(terms)) for _ in range(rng.randrange(30))
    )


def findings(text, project=None, memo=None):
    checked = check(read(text, "a.md", memo), "a.md", Options(["terminology"]), project)
    return [(f.message, f.focus, f.related) for f in report_of(checked).findings]


def test_no_older_text_in_the_index_or_the_memo_changes_the_findings(tmp_path):
    def project(**texts):
        versions = {f"{name}.md": text.encode for name, text in texts.items()}
        return Project(Index(Files(tmp_path, list, versions=versions), FactCache(None)), "a.md")

    rng, memo, count = Random(0), Memo(), 0
    for _ in range(40):
        text, old, other = (random_page(rng) for _ in range(3))
        expected = findings(text, project(a=text, b=other))
        assert findings(text, project(a=old, b=other), memo) == expected
        assert findings(text, project(b=other)) == expected
        assert findings(text, project(a=old)) == findings(text)
        count += len(expected)
    assert count > 20


@pytest.mark.parametrize(
    "text",
    [
        "The «SLA» covers every plan. Read the service level agreement (SLA) first.",
        "It checks both «CRLs» daily.\n\n## More\n\nA CRL (certificate revocation list) is a file.",
        "Each record has a «TTL».\n\nIt is set for you. TTL stands for time to live.",
        "It has role-based access control (RBAC). The RBAC rules are short.",
        "# Service level agreements\n\nThe SLA is short.\n\nA service level agreement (SLA) binds.",
        "# The SLA\n\nSee [the SLA below](#a) for more.\n\nA service level agreement (SLA) binds.",
        "Set the `SLA` option first.\n\nA service level agreement (SLA) binds.",
        "The server needs TLS. TLS (Transport Layer Security) hides the traffic.",
        "The server speaks HTTP to all.\n\nUse the first protocol (HTTP) if you can.",
    ],
)
def test_an_abbreviation_before_its_words(text):
    assert marked("terminology", text) == text


def test_snapshot(rule_snapshot):
    more = "\n\nThe SLA covers every plan.\n\nRead the service level agreement (SLA) first.\n"
    rule_snapshot("terminology", RULES["terminology"].example + more)
