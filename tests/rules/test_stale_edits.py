import random
import time

import pytest

from checks import marked
from coherlint.readers import read
from coherlint.rules.edits.alignment import gaps
from coherlint.rules.edits.checks import CHECKS
from coherlint.rules.page import Page


def versions(edit):
    """The page before and after an edit, which is written as ⟦old→new⟧."""
    parts = [part.partition("⟧") for part in f"→⟧{edit}".split("⟦")]
    return ["".join(change.split("→")[side] + rest for change, _, rest in parts) for side in (0, 1)]


def plain(text):
    return text.replace("«", "").replace("»", "")


def candidates(edit, name="page.md", sensitivity="normal"):
    old, new = (Page(read(plain(text), name), name) for text in versions(edit))
    checks = [check for check in CHECKS if sensitivity in check.sensitivities]
    return [candidate for check in checks for candidate in check.find(new, old)]


def assert_marks(edit, name="page.md"):
    """These checks point at what stands between « and », and at nothing else."""
    expected = versions(edit)[1]
    text = plain(expected)
    for start, end in sorted((c.focus for c in candidates(edit, name)), reverse=True):
        text = f"{text[:start]}«{text[start:end]}»{text[end:]}"
    assert text == expected


NAMES = {
    "option": "Pass «`--dry-run`» to see the plan:\n\n```sh\nkiln fire ⟦--dry-run→--preview⟧\n```\n",
    "option in plain words": "Pass «--dry-run» to see the plan:\n\n```sh\nkiln fire ⟦--dry-run→--preview⟧\n```\n",
    "function": "```py\nclient.⟦fetch→download⟧(url)\n```\n\nThe call to «`fetch()`» blocks.\n",
    "key and value at once": "Set «`retries`» to run a job again:\n\n```yaml\njob:\n  ⟦retries: 3→attempts: 5⟧\n```\n",
    "file": "Edit «`kiln.toml`» first.\n\n```sh\nvi ⟦kiln.toml→oven.toml⟧\n```\n",
    "string value": 'The level is «`info`».\n\n```toml\nlevel = "⟦info→warn⟧"\n```\n',
    "part of a command": "Run «`kiln fire --now`» as below.\n\n```sh\nkiln ⟦fire→bake⟧ --now\n```\n",
    "another section": "# Use\n\n```py\nrun(⟦max_wait→deadline⟧=3)\n```\n\n# Tips\n\nRaise «`max_wait`» on slow links.\n",
    "left in a heading": "# The «`max_wait`» option\n\n```py\nrun(⟦max_wait→deadline⟧=3)\n```\n",
    "heading": "## ⟦timeout→deadline⟧\n\nSet «`timeout`» to stop slow jobs.\n",
    "table": "| Key | Use |\n| --- | --- |\n| `⟦max_wait→deadline⟧` | Stops a job |\n\nRaise «`max_wait`» on slow links.\n",
    "sentence to code": "Set «`⟦max_wait→deadline⟧`» like this:\n\n```py\nrun(max_wait=3)\n```\n",
    "sentence to sentence": "Set `⟦max_wait→deadline⟧` to stop a job. A low «`max_wait`» stops sound jobs too.\n",
    "rewrapped too": "⟦Some\nwords→Some words⟧ on «`max_wait`»:\n\n```py\n⟦run(max_wait=3)→run(\n    deadline=3)⟧\n```\n",
    "beside a note on the old name": "Set «`max_wait`» like this:\n\n```py\nrun(⟦max_wait→deadline⟧=3)\n```\n⟦→\nIt was formerly `max_wait`.\n⟧",
}
FIGURES = {
    "port": "The server listens on port «8080».\n\n```yaml\nport: ⟦8080→9090⟧\n```\n",
    "port in an address": "```sh\nserve --port ⟦8080→9090⟧\n```\n\nOpen http://localhost:«8080» in a browser.\n",
    "port in another section": "# Run\n\n```yaml\nport: ⟦8080→9090⟧\n```\n\n# Firewall\n\nOpen port «8080» to clients.\n",
    "words": "A job is retried «three» times:\n\n```py\nmax_retries = ⟦3→5⟧\n```\n",
    "twice": "It retries «twice»:\n\n```py\nretries = ⟦2→5⟧\n```\n",
    "compound words": "It gives up after «forty-five» seconds:\n\n```py\ntimeout = ⟦45→60⟧\n```\n",
    "milliseconds": "This waits «five» seconds:\n\n```js\nconnect({ timeout: ⟦5000→8000⟧ })\n```\n",
    "an hour": "Entries last «an» hour:\n\n```yaml\nttl: ⟦3600→7200⟧\n```\n",
    "unit in the code": "Uploads stop at «10» MB:\n\n```yaml\nlimit: ⟦10mb→50mb⟧\n```\n",
    "one of two equal values": "It retries «3» times. It starts 3 workers.\n\n```yaml\nretries: ⟦3→5⟧\nworkers: 3\n```\n",
    "truth value": "Set `verify` to «`true`»:\n\n```yaml\nverify: ⟦true→false⟧\n```\n",
    "version": "Install version «2.4.1»:\n\n```sh\npip install kiln==⟦2.4.1→2.5.0⟧\n```\n",
    "sentence to code": "The timeout is ⟦thirty→«sixty»⟧ seconds:\n\n```yaml\ntimeout: 30\n```\n",
    "table to sentence": "| Key | Default |\n| --- | --- |\n| `timeout` | ⟦30→60⟧ |\n\nBy default, `timeout` is «30» seconds.\n",
    "sentence to table": "| Key | Default |\n| --- | --- |\n| timeout | «30» |\n\nBy default, `timeout` is ⟦30→60⟧ seconds.\n",
    "sentence to sentence": "Tokens expire after ⟦thirty→ninety⟧ days. After «30» days, log in again.\n",
    "across sections": "# Tokens\n\nTokens expire after ⟦30→90⟧ days.\n\n# Upkeep\n\nRenew your token before the «thirty» days are up.\n",
    "port in two sentences": "The server listens on port ⟦8080→9090⟧.\n\nYour firewall must allow port «8080».\n",
    "unit changed too": "A request times out after ⟦30 seconds→2 minutes⟧. The «30»-second limit covers retries.\n",
}
VARIABLES = {
    "export": '⟦Save the token:\n\n```sh\nexport TOKEN=abc\n```\n\n→⟧Call the API:\n\n```sh\ncurl -H "Key: $«TOKEN»" host\ncurl -u $TOKEN host\n```\n',
    "inline step": "1. Log in.\n⟦1. Run `export TOKEN=abc`.\n→⟧1. Run «`curl -u ${TOKEN} host`».\n",
    "prompt": "```console\n⟦$ DIR=$(mktemp -d)\n→⟧$ ls\n$ cd $«DIR»\n```\n",
    "PowerShell": '```powershell\n⟦$env:TOKEN = "abc"\n→⟧kiln login $env:«TOKEN»\n```\n',
    "read by a program": '```sh\n⟦export TOKEN=abc\n→⟧cd app\n```\n\n```py\nlogin(os.environ["«TOKEN»"])\n```\n',
    "prose": "```sh\n⟦export TOKEN=abc\n→⟧cd app\n```\n\nThe client reads the «`TOKEN`» that you set above.\n",
    "Python": "```py\nimport kiln\n⟦client = kiln.Client()\n→⟧```\n\nThen:\n\n```py\nreply = «client».get(url)\n```\n",
    "JavaScript": "⟦```js\nconst client = connect()\n```\n\n→⟧Then:\n\n```javascript\nawait send(«client»)\n```\n",
    "assigned from itself": "```py\n⟦data = load()\n→⟧start()\n```\n\n```py\ndata = «data».dropna()\n```\n",
    "renamed": "```sh\nexport ⟦TOKEN→API_KEY⟧=abc\n```\n\nThen:\n\n```sh\ncurl -u $«TOKEN» host\n```\n",
    "renamed function": "```py\ndef ⟦greet→welcome⟧(name):\n    pass\n```\n\nThen:\n\n```py\n«greet»('Ada')\n```\n",
    "step moved down": "⟦```sh\nexport TOKEN=abc\n```\n\n→⟧Call it.\n\nLike so:\n\n```sh\ncurl -u $«TOKEN» host\n```\n⟦→\n```sh\nexport TOKEN=abc\n```\n⟧",
}
CODE = "\n\n```py\nrun(⟦max_wait→deadline⟧=3)\n```\n"
SOUND = {
    "both changed": f"Set `⟦max_wait→deadline⟧` like this:{CODE}",
    "formerly": f"This option was formerly `max_wait`.{CODE}",
    "both names": f"Use `deadline` or `max_wait`.{CODE}",
    "contrast": f"Unlike `max_wait`, this counts retries.{CODE}",
    "newly written": f"Run it.⟦→ Version 1 reads `max_wait`.⟧{CODE}",
    "notes on upgrading": f"# Use{CODE}\n# Upgrading\n\nRemove `max_wait` from your calls.\n",
    "changelog": f"# Use{CODE}\n# 1.2.0\n\n- Added `max_wait`.\n",
    "before and after": f"Calls with `max_wait` look like this.\n\nBefore:\n\n```py\nrun(max_wait=3)\n```\n\nAfter:{CODE}",
    "old half of an example": "Set `⟦max_wait→deadline⟧`:\n\n```py\n# Before\nrun(max_wait=3)\n```\n",
    "diff": "Set `⟦max_wait→deadline⟧`:\n\n```diff\n- run(max_wait=3)\n```\n",
    "other code has it": f"Set `max_wait`:\n\n```py\nrun(max_wait=3)\n```\n\nOr set a time:{CODE}",
    "the code is mended": "Both `stop` and `wait` block. Call `wait` last:\n\n```py\njob.⟦stop→wait⟧()\n```\n",
    "a word of the prose": "You can fetch a page:\n\n```py\nclient.⟦fetch→download⟧(url)\n```\n",
    "another owner": "It wraps `window.fetch`:\n\n```py\nclient.⟦fetch→download⟧(url)\n```\n",
    "address": f"See [the notes](https://example.com/max_wait).{CODE}",
    "copied entry mended": "## `read_all`\n\nCall `read_all` to read.\n\n## `write_all`\n\nCall `⟦read_all→write_all⟧` to write.\n",
    "same amount": "It waits 60 seconds:\n\n```yaml\nwait: ⟦60s→1m⟧\n```\n",
    "old default": "The default was 30 seconds until version 2.\n\n```yaml\ntimeout: ⟦30→60⟧\n```\n",
    "a step's number": "Repeat step 3 for each host:\n\n```yaml\nhosts: ⟦3→5⟧\n```\n",
    "one": "This is one way to do it:\n\n```yaml\nreplicas: ⟦1→3⟧\n```\n",
    "two settings": "`read_timeout` defaults to ⟦30→60⟧ seconds. `write_timeout` defaults to 30 seconds.\n",
    "two kinds": "Access tokens expire after ⟦30→7⟧ days. Refresh tokens expire after 30 days.\n",
    "two subjects": "Sessions last ⟦30→7⟧ days. Logs are kept for 30 days.\n",
    "two entries": "## `read`\n\nThe call gives up after ⟦30→60⟧ seconds.\n\n## `write`\n\nThe call gives up after 30 seconds.\n",
    "two rows": "| Key | Default |\n| --- | --- |\n| read | ⟦30→60⟧ seconds |\n| write | 30 seconds |\n",
    "another example": "# One\n\nIt uses port 8080:\n\n```yaml\nport: 8080\n```\n\n# Two\n\n```yaml\nport: ⟦8080→9090⟧\n```\n",
    "dates": "The last release was on Oct ⟦21→28⟧, 2023.\n\nThe first release was on Oct 21, 2020.\n",
    "two items": "- Free plan\n\n  Logs last ⟦30→7⟧ days.\n\n- Trial\n\n  Logs last 30 days.\n",
    "refreshed data": "".join(f"The job took ⟦{n}→{n + 50}⟧ ms.\n\n" for n in range(10, 30))
    + "The job took 12 ms.\n",
    "language of a block": "Edit `prisma` files:\n\n```⟦prisma→groovy⟧\nmodel A {}\n```\n",
    "arity": "Call `add/⟦2→3⟧` first. Then call `update/2` on the cart.\n",
    "uses deleted too": "⟦```sh\nexport TOKEN=abc\n```\n\n→⟧Call it:\n\n```sh\ncurl ⟦-u $TOKEN →⟧host\n```\n",
    "step put in words": "⟦```sh\nexport TOKEN=abc\n```→Keep your key in `TOKEN`.⟧\n\n```sh\ncurl -u $TOKEN host\n```\n",
    "defined another way": "```sh\n⟦export TOKEN=abc→read -s TOKEN⟧\ncurl -u $TOKEN host\n```\n",
    "defined twice": "```sh\nexport TOKEN=abc\n```\n\n⟦```sh\nexport TOKEN=def\n```\n\n→⟧```sh\ncurl -u $TOKEN host\n```\n",
    "fallback": "```sh\n⟦export PORT=80\n→⟧serve ${PORT:-80}\n```\n",
    "the system's own": "```sh\n⟦export PATH=$PATH:/opt/bin\n→⟧cd app\n```\n\n```sh\necho $PATH\n```\n",
    "now imported": "```py\n⟦app = App()→from site import app⟧\napp.run()\n```\n",
    "now a parameter": "```py\n⟦app = App()\ndef start():→def start(app):⟧\n    app.run()\n```\n",
    "definition rewrapped": "```java\n⟦Job job = new Job();→Job<Long> job\n    = make();⟧\njob.run();\n```\n",
    "a member": "```py\n⟦user = find()\n→⟧show(request.user)\n```\n",
}


@pytest.mark.parametrize("edit", NAMES.values(), ids=NAMES)
def test_a_name_that_is_changed_in_one_place_only(edit):
    assert_marks(edit)


@pytest.mark.parametrize("edit", FIGURES.values(), ids=FIGURES)
def test_a_figure_that_is_changed_in_one_place_only(edit):
    assert_marks(edit)


@pytest.mark.parametrize("edit", VARIABLES.values(), ids=VARIABLES)
def test_a_variable_that_has_lost_its_definition(edit):
    assert_marks(edit)


@pytest.mark.parametrize("edit", SOUND.values(), ids=SOUND)
def test_a_sound_edit_passes(edit):
    assert_marks(edit)


@pytest.mark.parametrize(
    ("name", "edit"),
    [
        ("a.rst", "Call «:func:`~kiln.fetch`» like this::\n\n    kiln.⟦fetch→download⟧(url)\n"),
        ("a.rst", "It waits «thirty» seconds:\n\n.. code-block:: ini\n\n   timeout = ⟦30→60⟧\n"),
        ("a.rst", ".. option:: ⟦--dry-run→--preview⟧\n\n   With «``--dry-run``», nothing is written.\n"),
        ("a.rst", "⟦``wait``\n========→``deadline``\n============⟧\n\nSet «``wait``» to stop a job.\n"),
        ("a.rst", ".. list-table::\n\n   * - ``wait``\n     - ⟦30→60⟧\n\nBy default ``wait`` is «30».\n"),
        ("a.rst", "⟦Save it::\n\n    $ export TOKEN=abc\n\n→⟧Call it::\n\n    $ curl -u $«TOKEN» host\n"),
        ("a.rst", "Run it::\n\n    run(⟦max_wait→deadline⟧=3)\n\n.. versionchanged:: 2.0\n   ``max_wait`` takes a float.\n"),
        ("a.rst", "Call :⟦class→func⟧:`make` first::\n\n    class Job: pass\n"),
        ("a.adoc", "Set «`max_wait`»:\n\n[source,java]\n----\njob.⟦max_wait→deadline⟧(3);\n----\n"),
        ("a.adoc", "----\nserver.port=⟦8080→9090⟧ <1>\n----\n<1> Listens on port «8080».\n"),
        ("a.adoc", "|===\n|Key |Default\n\n|`wait`\n|⟦30→60⟧\n|===\n\nBy default `wait` is «30».\n"),
        ("a.adoc", "⟦----\nexport TOKEN=abc\n----\n\n→⟧Call it:\n\n----\ncurl -u $«TOKEN» host\n----\n"),
        ("CHANGELOG.md", f"Added `max_wait`.{CODE}"),
    ],
)  # fmt: skip
def test_other_formats_and_pages(name, edit):
    assert_marks(edit, name)


@pytest.mark.parametrize(
    ("edit", "written"),
    [
        (NAMES["function"], "`download()`"),
        (NAMES["option in plain words"], "--preview"),
        (FIGURES["words"], "five"),
        (FIGURES["milliseconds"], "eight"),
        (FIGURES["sentence to sentence"], "90"),
        (FIGURES["truth value"], "`false`"),
        (FIGURES["version"], "2.5.0"),
        (FIGURES["an hour"], None),
        (FIGURES["twice"], None),
        (FIGURES["unit changed too"], None),
        (FIGURES["sentence to table"], None),
        ("It retries three times:\n\n```py\nretries = ⟦3→1⟧\n```\n", None),
    ],
)
def test_a_fix_is_proposed_where_it_is_plain(edit, written):
    (candidate,) = candidates(edit)
    assert (candidate.fix and candidate.fix.edits[0].text) == written
    assert not (candidate.fix and candidate.fix.safe)


def test_an_example_that_turns_to_another_class_is_reported_only_at_high_sensitivity():
    edit = "A `FileStore` needs a disk.\n\nStores have no limit.\n\nMake one:\n\n```py\nstore = ⟦FileStore→Cache⟧\n```\n"
    assert not candidates(edit)
    assert [c.text for c in candidates(edit, sensitivity="high")] == ["A `FileStore` needs a disk."]


def test_a_use_far_below_is_reported_by_default_only_for_the_environment():
    page = "# One\n\n```\n⟦{}\n→⟧start\n```\n\n# Two\n\nWait.\n\n# Three\n\n```\n{}\n```\n"
    assert candidates(page.format("export TOKEN=abc", "echo $TOKEN"))
    assert not candidates(page.format("job = Job()", "job.run()"))
    assert candidates(page.format("job = Job()", "job.run()"), sensitivity="high")


def test_a_name_that_two_changes_leave_behind_is_reported_once():
    assert_marks(f"The option is «`max_wait`». Set `⟦max_wait→deadline⟧` like this:{CODE}")


def test_without_an_edit_there_is_nothing_to_report():
    old, new = versions(NAMES["function"])
    assert marked("stale-name", new, previous=plain(old)) == new
    assert marked("stale-name", new, previous=plain(new)) == plain(new)
    assert not [c for check in CHECKS for c in check.find(Page(read(plain(new)), "a.md"), None)]


GUIDE = """# Setup

⟦```sh
export TOKEN=abc
```

→⟧The agent has a settings file.

```yaml
⟦max_wait→deadline⟧: 10
port: ⟦8080→9090⟧
```

# Upkeep

Logs rotate daily.

Raise `max_wait` if `max_wait` stops sound jobs. Open port 8080 to clients.

```sh
curl -u $TOKEN host
```
"""


@pytest.mark.parametrize("options", [["--staged"], ["--diff", "HEAD"]], ids=["staged", "diff"])
def test_git_shows_the_findings_although_their_lines_did_not_change(project, options):
    old, new = versions(GUIDE)
    project.git("init")
    project.write("guide.md", old)
    project.commit()
    project.write("guide.md", new)
    project.git("add", "guide.md")
    result = project.run("--select", "stale-name", "--format", "json", *options)
    findings = result.files["guide.md"]["findings"]
    assert result.status == 1
    assert [finding["message"] for finding in findings] == [
        'This still says "max_wait", but the edit changed that to "deadline" in the code on line 6.',
        'This still says "8080", but the edit changed that to "9090" in the code on line 7.',
        'This uses "TOKEN", but the edit deleted "export TOKEN=abc", which defined it on line 3.',
    ]
    assert "Put the definition back" in project.run("--select", "stale-name", *options).out

    project.run("--select", "stale-name", "--fix", *options)
    assert (project.root / "guide.md").read_text() == new
    project.run("--select", "stale-name", "--fix", "--unsafe-fixes", *options)
    mended = new.replace("max_wait", "deadline").replace("8080", "9090")
    assert (project.root / "guide.md").read_text() == mended


def test_gaps_turn_one_sequence_into_the_other():
    rng = random.Random(0)
    for _ in range(300):
        old, new = (rng.choices("abcdefg ", k=rng.randrange(25)) for _ in "ab")
        edited = list(old)
        for gap in reversed(gaps(old, new)):
            assert gap.old.start >= 0 and (gap.old or gap.new)
            edited[gap.old.start : gap.old.stop] = new[gap.new.start : gap.new.stop]
        assert edited == new


def test_findings_on_random_edits_lie_within_the_page():
    rng = random.Random(0)
    pages = [plain(versions(edit)[0]) for edit in (NAMES | FIGURES | VARIABLES | SOUND).values()]
    words = [*" ".join(pages).split(" "), "9" * 400, "0", "1.10", "٣", "1_0_", "²"]
    for _ in range(150):
        old = "\n".join(rng.sample(pages, 4))
        new = " ".join(rng.choice(words) if rng.random() < 0.1 else w for w in old.split(" "))
        for candidate in candidates(f"⟦{old}→{new}⟧", rng.choice(["a.md", "a.rst", "a.adoc"])):
            for start, end in candidate.focus, candidate.related:
                assert 0 <= start < end <= len(new)


LARGE = {
    "many sections": "# Job {n}\n\nSet `wait_{n}` to 30 seconds:\n\n```py\n⟦wait_{n} = 30→stop_{n} = 4{n}⟧\n```\n\n",
    "one section": "Set `wait` to 30 seconds for job_{n}:\n\n```py\njob_{n}(⟦wait→stop{n}⟧, ⟦30→4{n}⟧)\n```\n\n",
    "one paragraph": "Job_{n} has `⟦wait→stop{n}⟧` and ⟦30→4{n}⟧ seconds. It has `wait` and 30 seconds. ",
    "one block": "    ⟦name_{n} = 30→other_{n} = 31⟧; use(name_{n}, 30)\n",
    "rewrite": "⟦The a of {n} is the b.→A c, or the {n}{n} of it.⟧\n\n",
}


@pytest.mark.parametrize("part", LARGE.values(), ids=LARGE)
def test_time_grows_in_step_with_the_edit(part):
    def seconds(count):
        texts = versions("".join(part.replace("{n}", str(n)) for n in range(count)))
        old, new = (Page(read(text), "page.md") for text in texts)
        began = time.process_time()
        for check in CHECKS:
            list(check.find(new, old))
        return time.process_time() - began

    assert seconds(400) < 12 * seconds(80)
