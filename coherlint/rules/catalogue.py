"""The rules, as users meet them in reports, in `coherlint explain` and in editors."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches


@dataclass(frozen=True)
class Rule:
    name: str
    message: str
    advice: str
    what: str
    why: str
    example: str
    fixed: str


RULES = {
    rule.name: rule
    for rule in (
        Rule(
            "off-topic",
            "This sentence does not belong between its neighbours.",
            "Move it to where its subject is discussed, tie it to this one, or delete it.",
            "A sentence that does not belong between its neighbours.",
            "It is often left from a paste or a merge, and readers stop to look for the link.",
            "The server keeps each response in its cache for an hour. During that hour, requests "
            "for the same page are answered from the cache. Penguins huddle together to survive "
            "the winter. After that hour, the next request fetches a fresh copy of the page.",
            "The server keeps each response in its cache for an hour. During that hour, requests "
            "for the same page are answered from the cache. After that hour, the next request "
            "fetches a fresh copy of the page.",
        ),
        Rule(
            "out-of-order",
            "These sentences do not follow in this order.",
            "Put each sentence after the one that it builds on.",
            "Sentences that belong together but do not follow in this order.",
            "Readers meet a pronoun or a step before the thing that it depends on.",
            "The second one holds the private key. The command writes two files. The first one "
            "holds the public key.",
            "The command writes two files. The first one holds the public key. The second one "
            "holds the private key.",
        ),
        Rule(
            "garbled",
            "This sentence has words lost or mixed up, or joins two wordings.",
            "Read it aloud and rewrite it; look for what is left of an earlier wording.",
            "A sentence with words lost or mixed up, or two wordings spliced together.",
            "Every word is spelled right, so other checks pass it, but readers must guess.",
            "The server reads its settings at startup. If you change the port number you must "
            "is written to the log file on each request. A restart takes about a second.",
            "The server reads its settings at startup. If you change the port number you must "
            "restart it. A restart takes about a second.",
        ),
        Rule(
            "truncated",
            "This sentence breaks off.",
            "Finish the sentence, or delete what is left of it.",
            "A sentence that breaks off.",
            "The missing part is usually the point: the condition, the name or the next step.",
            "Backups run every night. To restore one, stop the service and copy the",
            "Backups run every night. To restore one, stop the service and copy the archive "
            "into the data folder.",
        ),
        Rule(
            "repeated",
            "This says again what was just said.",
            "Keep the better copy and delete the other.",
            "A sentence or passage that says again, verbatim or reworded, what was just said.",
            "Readers search the second copy for a difference, and later edits mend only one.",
            "Tokens expire after thirty days. Tokens expire after thirty days. You can renew "
            "one from the account page.",
            "Tokens expire after thirty days. You can renew one from the account page.",
        ),
        Rule(
            "weak-flow",
            "These sentences do not lead from one to the next.",
            "Say how they are connected, or split them into paragraphs or a list.",
            "A low-scoring window of sentences with no single cause.",
            "Each sentence is sound alone, so readers must work out why they stand together.",
            "Logs rotate at midnight. Passwords need twelve characters. Most teams meet on "
            "Mondays. The sidebar can be hidden.",
            "Logs rotate at midnight. The old file is compressed. It is deleted a week later.",
        ),
    )
}


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Say that a name is unknown, and suggest the nearest one."""
    nearest = get_close_matches(name, list(known), 1, 0.0)
    return f"unknown {what} {name!r}; did you mean {nearest[0]!r}?"
