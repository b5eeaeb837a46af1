import pytest

from checks import exact_report, fixed, marked

CODE = {
    "page.md": "{}:\n\n```\n{}\n```\n",
    "page.rst": "{}::\n\n    {}\n",
    "page.adoc": "{}:\n\n[source]\n----\n{}\n----\n",
}


@pytest.mark.parametrize("filename", CODE)
@pytest.mark.parametrize(
    ("prose", "code"),
    [
        ("Set `retries` to «3»", "retries = 5"),
        ("Set the `verify` option to `«false»`", "connect(verify=True)"),
        ("Pass `max_size=«10»`", "Pool(max_size=20)"),
        ("Set `timeout` to «30»", "client.setTimeout(45)"),
        ("This polls every «ten» seconds", "poll(Duration.ofSeconds(15))"),
        ("This allows «5» retries", "max_retries: 3"),
        ("Start it with a limit of «20»", "serve --limit 50"),
        ("Set `retries` to 3", "retries = 3"),
        ("Set `verify` to `false`", "verify = False"),
        ("Set `verify` to `false`", "a(verify=True); b(verify=False)"),
        ("By default, `verify` is set to `true`", "verify = False"),
        ("Set `retries` to 3, or 5 on a slow link", "retries = 5"),
        ("Set `retries` to 3", "workers = 5"),
        ("This waits 2 minutes", "wait(minutes=0, seconds=120)"),
        ("Set `timeout` to 30", "timeout = 30000"),
        ("Set `timeout` to 120", "timeout = 2 * MINUTE"),
        ("This builds for 32-bit targets", "// 16 bits"),
    ],
)
def test_a_value_in_a_lead_in_is_compared_with_its_code(filename, prose, code):
    text = CODE[filename].format(prose.replace("`", "``" if "rst" in filename else "`"), code)
    assert marked("stale-name", text, filename) == text


def test_a_sentence_that_looks_back_is_compared_with_the_code_above():
    text = "```\nworkers = 4\n```\n\nHere we set `workers` to «8».\n\n```\nworkers = 8\n```\n"
    assert marked("stale-name", text) == text


def test_a_remark_on_another_case_is_no_lead_in():
    text = "If you have one GPU, pass `--every=4`.\n\n    train --every 1\n"
    assert marked("stale-name", text) == text


def test_the_finding_names_both_values_and_the_line_of_the_code():
    (finding,) = exact_report("Set `retries` to 3:\n\n```\nx = 1\nretries = 5\n```\n").findings
    assert finding.message == 'This says "retries to 3", but the code on line 5 has "5".'


@pytest.mark.parametrize(
    ("wrong", "right"), [("`tries=3`", "`tries=5`"), ("`tries` set to 3", "`tries` set to 5")]
)
def test_the_fix_is_unsafe_and_takes_the_value_of_the_code(wrong, right):
    text = "Run it with {}:\n\n    run(tries=5)\n"
    assert fixed("stale-name", text.format(wrong)) == text.format(wrong)
    assert fixed("stale-name", text.format(wrong), unsafe=True) == text.format(right)
