"""Sound English gets no exact finding about its words, and `--fix` leaves a sound page as it is."""

import textwrap
from random import Random

import pytest

from checks import fixed, marked
from coherlint.rules.registry import DEFAULT_RULES
from pages import CLEAN, ESSAY, HOW_TO, notebook

SOUND = """\
The scripts that we have have been moved.
The only copies they had had been lost.
Whatever limits there are are listed below.
What it was was a cache.
Pick the branch that you want to switch to to see its changes.
The folder that the logs are moved to to save space is full.
The terms must be agreed to to open an account.
Name the people you work with with their consent.
The key that you asked for for the demo has expired.
This is the file which it reads from from now on.
Keep the feature flag on on staging.
Turn the heater on on cold nights.
The light stays on on weekends.
Set the switches to on on off on.
Hand your essay in in person.
Users log in in the morning.
Decide whether or not not sleeping helps.
If the bot mentions you you will get a mail.
Once you save it it cannot be changed.
We will fix this this week.
Will will review the patch.
A signed will will be stored in the vault.
An empty can can be recycled.
Its tone is what makes poems poems.
It should never ever ever happen.
Put the word the the same way in each title.
Those who can can skip this step.
The options that users have have changed.
Can a overflow?
Then a immediately returns.
Keep a under ten.
A often wins against B.
It needs an SELinux label, so set an selinux label.
If a exceeds b, the function returns true.
When a overflows, the result wraps.
If a exceeded the limit, it stops.
Both b and a overflow at once.
Make a optional in the next version.
Leave a unchanged.
Let a equal the sum.
Check that a instanceof Error holds.
Swap a into the list and b out.
We call a the base and n the exponent.
Give a an initial value.
Give a a value first.
Each element a of the set is counted.
Here b and a are equal.
The a coefficient sets the slope.
The model makes an a priori guess.
It has an a la carte menu.
It depends on its a posteriori estimate.
The tool is known for its not always helpful messages.
The solver takes an Euler step.
The admin sets an selinux label and an ldap filter.
It was an historic step in an harmonic series.
It needs an herb, a herb, an hotel and a hotel.
Frankfurt an der Oder lies on the border.
He wrote "we saw the the sign" [sic] in his letter.
It said you have a error (sic) in your query.
The list is indexed in [0; size) as usual.
Fix the valve [core] (#412).
Go to ![Settings](gear.png) to change it.
""".splitlines()
LOOK_LIKE_SLIPS = """\
It is not not allowed, but we discourage it.
An Post delivers the parcels.
Learners often write "I ate a apple" or 'with the the spoon'.
It rejects “is a error” as it does *of the the kind*.
Drop the the from each title.
Search for `of the the file` in the logs.
Click Next to accept the default settings. Click Next to accept the default settings.
""".splitlines()
PLAIN = [*CLEAN.replace("\n", " ").split("  ")[1:], *(" ".join(p) for p in HOW_TO + ESSAY)]
SLIP = "It reads the the file with a error."
SHOWN = {
    "a.md": ["> {}", "```\n{}\n```", "Run:\n\n    {}", "| A |\n|---|\n| {} |", "See [{}](a.html)."],
    "a.rst": ["It says:\n\n   {}", "Run::\n\n   {}", "Pass ``{}``… on.", "See `{} <a.html>`_."],
    "a.adoc": ["[quote]\n{}", "[role=a]\n {}", "[source]\n[id=b]\n{}", "See link:a.html[{}]."],
    "a.txt": ["It says:\n\n    {}", "> {}", "fast    {}\nslow    Nothing.", "```\n{}\n```"],
}


@pytest.mark.parametrize("sentence", SOUND)
def test_no_exact_check_doubts_a_sound_sentence(sentence):
    for rule in "garbled", "grammar", "unbalanced":
        assert marked(rule, sentence) == sentence


def sound_page(rng, name):
    blocks = []
    for _ in range(rng.randint(1, 6)):
        text = " ".join(rng.sample(rng.choice([SOUND, LOOK_LIKE_SLIPS, PLAIN]), rng.randint(1, 3)))
        if name.endswith(".rst"):
            text = text.replace("`", "``")
        first, rest = rng.choice([("", ""), ("", ""), ("- ", "  "), ("1. ", "   ")])
        lines = textwrap.wrap(text, rng.randint(30, 120), break_on_hyphens=False)
        blocks.append(first + f"\n{rest}".join(lines))
        if rng.random() < 0.4:
            blocks += "It goes on.", rng.choice(SHOWN.get(name, SHOWN["a.md"])).format(SLIP)
    if name.endswith(".ipynb"):
        return notebook(blocks)
    return "\n\n".join(blocks).replace("\n", rng.choice(["\n", "\r\n"]))


@pytest.mark.parametrize("name", [*SHOWN, "a.ipynb"])
def test_fixing_changes_nothing_on_a_sound_page(name):
    rng = Random(0)
    for _ in range(150):
        page = sound_page(rng, name)
        assert fixed(DEFAULT_RULES, page, filename=name) == page.replace("\r\n", "\n")


@pytest.mark.parametrize("name", SHOWN)
def test_the_same_slip_is_fixed_in_running_text(name):
    assert fixed(DEFAULT_RULES, SLIP, filename=name) == "It reads the file with an error."
