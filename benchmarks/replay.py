"""Replay real edits of docs pages through the checks that read an edit, without the model.

    python benchmarks/replay.py CLONE:'docs/*.rst' [CLONE:PATTERN ...] [--edits 1000] [--recall]

It lists each finding, and says whether one of the page's next edits changed that line. With
--recall it lists faults that are missed. It makes them from commits that replaced a name or figure
in both code and prose, by undoing one half, and from pages with a variable that later code uses,
by deleting the line that defines it. The counts go to standard error.
"""

import argparse
import json
import random
import re
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from coherlint.document.memo import Memo
from coherlint.errors import InputError
from coherlint.readers import read
from coherlint.rules.candidate import PLACE, Candidate
from coherlint.rules.edits.checks import CHECKS
from coherlint.rules.page import Page

WORD = re.compile(r"\d+(?:\.\d+)*|-{0,2}\w+(?:-\w+)*|[^\w\s`]")
DEFINITION = re.compile(
    r"(?m)^[ >$]*(?:export |const |let |var )?([A-Za-z_]\w+) ?= ?.*[^\s,({\[]\n"
)
LATER_EDITS, LONGEST_HUNK = 10, 40


class Edit(NamedTuple):
    commit: str
    path: str
    old_blob: str
    new_blob: str
    later_blobs: list[str]


class Fault(NamedTuple):
    kind: str
    word: str
    old: str
    new: str


class History:
    def __init__(self, clone: str) -> None:
        self._git = "git", "-C", clone
        command = *self._git, "cat-file", "--batch"
        self._blobs = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def edits(self, pattern: str) -> Iterator[Edit]:
        options = "--no-merges --no-renames --raw --no-abbrev --diff-filter=M --format=%H".split()
        log = subprocess.check_output([*self._git, "log", *options, "--", pattern], text=True)
        commit, later = "", defaultdict[str, list[str]](list)
        for line in filter(None, log.splitlines()):
            if line.startswith(":"):
                _, _, old, new, _, path = line.split(maxsplit=5)
                yield Edit(commit, path, old, new, later[path][-LATER_EDITS:])
                later[path].append(new)
            else:
                commit = line

    def text(self, blob: str) -> str:
        """Empty if the clone lacks it."""
        assert self._blobs.stdin and self._blobs.stdout
        self._blobs.stdin.write(f"{blob}\n".encode())
        self._blobs.stdin.flush()
        header = self._blobs.stdout.readline().split()
        data = self._blobs.stdout.read(int(header[2]) + 1)[:-1] if len(header) == 3 else b""
        return data.decode(errors="replace").replace("\r\n", "\n")


def findings(old: str, new: str, path: str, sensitivity: str) -> Iterator[tuple[str, Candidate]]:
    memo = Memo()
    page, previous = (Page(read(text, path, memo), path) for text in (new, old))
    for check in CHECKS:
        if sensitivity in check.sensitivities:
            yield from ((check.find.__name__, found) for found in check.find(page, previous))


def replacements(old: str, new: str) -> Iterator[tuple[str, re.Match[str]]]:
    """Each old word with the new one. difflib finds them, so the checks' own diff is measured."""
    old_lines, new_lines = old.splitlines(keepends=True), new.splitlines(keepends=True)
    for tag, a, b, c, d in SequenceMatcher(None, old_lines, new_lines).get_opcodes():
        if tag == "replace" and max(b - a, d - c) <= LONGEST_HUNK:
            before = WORD.findall("".join(old_lines[a:b]))
            start, end = (sum(map(len, new_lines[:stop])) for stop in (c, d))
            after = [*WORD.finditer(new, start, end)]
            words = SequenceMatcher(None, before, [word[0] for word in after], autojunk=False)
            for _, i, j, k, m in (op for op in words.get_opcodes() if op[0] == "replace"):
                if j - i == m - k == 1 and before[i][-1].isalnum() and after[k][0][-1].isalnum():
                    yield before[i], after[k]


def halves_undone(old: str, new: str, path: str) -> Iterator[Fault]:
    pairs = defaultdict(list)
    for word, match in replacements(old, new):
        pairs[word, match[0]].append(match)
    if not (repeated := {pair: found for pair, found in pairs.items() if len(found) > 1}):
        return
    document = read(new, path)
    page, blocks = Page(document, path), [code for code in document.code if code.is_block]
    for (word, _), found in repeated.items():
        kind = "figure" if word[0].isdigit() else "name"
        code = [m for m in found if any(b.start <= m.start() < b.end for b in blocks)]
        prose = [m for m in found if m not in code and page.sentence_at(m.start())]
        if code and any(kind == "figure" or document.is_code(m.start()) for m in prose):
            for half, undone in ("prose", [m for m in found if m not in code]), ("code", code):
                text = new
                for match in reversed(undone):
                    text = text[: match.start()] + word + text[match.end() :]
                yield Fault(f"{kind} left in {half}", word, old, text)


def definition_deleted(text: str, path: str) -> Iterator[Fault]:
    """The first that is its name's first mention in code and its only definition."""
    blocks = [code for code in read(text, path).code if code.is_block]
    definitions = [line for b in blocks for line in DEFINITION.finditer(text, b.start, b.end)]
    counts = Counter(line[1] for line in definitions)
    for line in (line for line in definitions if counts[line[1]] == 1):
        name = re.compile(rf"\b{line[1]}\b")
        found = [(b, m) for b in blocks for m in name.finditer(text, b.start, b.end)]
        use = re.compile(rf"\$\{{?{line[1]}\b|(?<![\w./-]){line[1]}(?:\.\w+\(|\[)|\({line[1]}[,)]")
        if found[0][1].start() == line.start(1) and any(
            use.search(text, b.start, b.end) for b in blocks if b.start > line.start()
        ):
            yield Fault("variable", line[1], text, text[: line.start()] + text[line.end() :])
            return


def line_at(text: str, offset: int) -> str:
    return text[text.rfind("\n", 0, offset) + 1 :].partition("\n")[0].strip()


def replay(history: History, edit: Edit, sensitivity: str, counts: Counter[str]) -> None:
    old, new = history.text(edit.old_blob), history.text(edit.new_blob)
    for name, found in findings(old, new, edit.path, sensitivity):
        assert found.focus and found.related
        lines = [line_at(new, span.start) for span in (found.focus, found.related)]
        left = lines[name.endswith("in_code")]
        is_mended = any(left not in history.text(blob) for blob in edit.later_blobs)
        counts[name] += 1
        place, later = f"{edit.commit[:8]}:{edit.path}", "changed later" if is_mended else "kept"
        print(name, place, later, found.message.replace(PLACE, "there"), *lines, sep="\t")


def recall(edit: Edit, faults: list[Fault], sensitivity: str, counts: Counter[str]) -> None:
    for fault in faults:
        found = findings(fault.old, fault.new, edit.path, sensitivity)
        is_caught = any(fault.word in candidate.message for _, candidate in found)
        counts.update({fault.kind: 1, f"{fault.kind}, caught": is_caught})
        if not is_caught:
            print(fault.kind, f"{edit.commit[:8]}:{edit.path}", fault.word, sep="\t")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", metavar="CLONE:PATTERN")
    parser.add_argument("--edits", type=int, default=1000, help="how many to draw from each clone")
    parser.add_argument("--sensitivity", default="normal")
    parser.add_argument("--recall", action="store_true")
    arguments = parser.parse_args()
    counts = Counter[str]()
    for clone, _, pattern in (each.rpartition(":") for each in arguments.clones):
        history, seen = History(clone), set()
        edits = [*history.edits(pattern)]
        random.Random(0).shuffle(edits)
        for edit in edits[: arguments.edits]:
            try:
                if arguments.recall:
                    old, new = history.text(edit.old_blob), history.text(edit.new_blob)
                    faults = [*halves_undone(old, new, edit.path)]
                    faults += () if edit.path in seen else definition_deleted(new, edit.path)
                    seen.add(edit.path)
                    recall(edit, faults, arguments.sensitivity, counts)
                else:
                    replay(history, edit, arguments.sensitivity, counts)
                counts["edits"] += 1
            except InputError:
                counts["unreadable"] += 1
    print(json.dumps(counts, sort_keys=True), file=sys.stderr)


if __name__ == "__main__":
    main()
