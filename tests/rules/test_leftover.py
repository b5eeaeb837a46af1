import pytest

from checks import marked
from coherlint.rules.registry import RULES


@pytest.mark.parametrize(
    "text",
    [
        "A.\n\n«<<<<<<< HEAD»\nOne.\n=======\nTwo.\n>>>>>>> b\n",
        "A.\n\n«>>>>>>> topic»\n",
        "```\n<<<<<<< HEAD\n```",
        "Title\n=======\n",
        "«TODO»: explain it.",
        "**«FIXME»** Add the range.",
        "It takes «[insert number here]» seconds.",
        "## Limits\n\n«TBD»",
        "It counts every\nTODO comment. Each TODO has a date.",
        "<!-- TODO: later -->",
        "«Certainly! Here is» the text:",
        "«Here is the revised section» with a clearer tone:",
        "Done. «Let me know if you'd like any changes».",
        "Here is the revised version of `parse`:",
        "## Can I retry?\n\nSure! Here is how.",
        "> As an AI language model, I cannot.",
    ],
)
def test_just_the_marked_words_are_reported(text):
    assert marked("leftover", text) == text


@pytest.mark.parametrize(
    "text",
    [
        "«[Rest of the page remains the same]»",
        "It ends. «[... rest of the file unchanged ...]»",
        "«[Previous sections stay as they were]»",
        "«[Existing content]»",
        "«[Keep the existing installation steps as is]»",
        "«[Continue with the remaining sections...]»",
        "«[Installation section unchanged]»",
        "*«(The rest of the document is unchanged.)»*",
        "«(Remaining sections unchanged)»",
        "«... rest of the README ...»",
        "«Rest of the guide remains the same.»",
        "_«The rest of the README stays the same.»_",
        "The rest of the page remains the same.",
        "Only the header is new. Other sections are unchanged.",
        "Other sections are unchanged.",
        "```\nport = 1\n```\n\n(The rest of the section is unchanged.)",
        "Change the port (the rest of the file stays the same).",
        "Read [the rest of the guide](guide.md) first.",
        "Read [the rest of the guide] first.",
        "See the [previous section] for that.",
        "> It was late. [Rest of the text omitted]",
        'A draft may end in "[Rest of the page remains the same]".',
        "`[rest of the file unchanged]`",
    ],
)
def test_a_note_in_the_place_of_the_rest_is_reported(text):
    assert marked("leftover", text) == text


@pytest.mark.parametrize(
    "text",
    [
        "**«Insert screenshot here»**",
        "Open the panel. «Add architecture diagram here».",
        "*«Insert a screenshot of the login page here»*",
        "It looks like this: **«insert image here»**",
        "«Screenshot goes here»",
        "«Project description goes here».",
        "«Your text here»",
        "«Diagram to be added».",
        "«[Add screenshot]»",
        "«[Insert screenshot]»",
        "«[INSERT IMAGE HERE]»",
        "«INSERT IMAGE HERE»",
        "It ships on «INSERT DATE HERE» at noon.",
        "The panel opens «[screenshot needed]» on the left.",
        "Insert the card here.",
        "Replace INSERT TOKEN HERE with your token.",
        "Open the form. Add a description here.",
        "1. Open the form\n2. Add your title here",
        "Paste your text here:",
        "The content goes here.",
        "Add examples [here](examples.md).",
        "Click **Insert image here** to upload one.",
        "The empty box says: Add text here",
        "Click [Add image] to upload one.",
    ],
)
def test_a_request_for_content_is_reported_but_a_step_is_not(text):
    assert marked("leftover", text) == text


@pytest.mark.parametrize(
    "text",
    [
        "«Here's the updated README»:\n\n# Relay\n\nIt queues jobs.",
        "# Relay\n\nIt queues jobs.\n\n«Here is the improved installation guide» with the new flags:",
        "«Below is an expanded version of your documentation».\n\n# Relay\n\nIt queues jobs.",
        "«Here’s the complete README.md»:\n\n```\nrelay\n```",
        "«Here's the updated `README.md`»:",
        "«Here's a README» for your project:",
        "«Here's the updated version»:\n\n# Relay",
        "«I've updated the README» to cover the new flag:",
        "It runs. «I have reworked the introduction» as you asked.",
        "«Sure! Here's» the updated README:",
        "«Here is the revised README»:",
        "«If you'd like, I can also add» a section on retries.",
        "Add the button. Here's the updated page:\n\n```html\n<p>\n```",
        "Add the port. Here is the updated section:\n\n    port = 1",
        "# Ports\n\nHere is the updated section:\n\n    port = 1",
        "We reworded it. Here is the updated text:\n\n> Jobs wait in line.",
        "Here's the updated `main.py`:",
        "Here's the updated [documentation](docs.md):",
        "We met today. I've updated the documentation to match.",
        "Here is the complete guide to queues:",
    ],
)
def test_a_chatbot_handing_over_a_page_is_reported_but_a_tutorial_is_not(text):
    assert marked("leftover", text) == text


def test_snapshot(rule_snapshot):
    rule_snapshot("leftover", RULES["leftover"].example)
