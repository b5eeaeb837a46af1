"""What `--fix --dry-run` prints: a unified diff that `git apply` and `patch` take."""

import re
from collections.abc import Iterable, Iterator
from difflib import unified_diff

from click import style

from coherlint.document import Source
from coherlint.reports.reporter import Reporter
from coherlint.reports.text import inert
from coherlint.results import Report

_COLOURS = {"+": "green", "-": "red", "@": "cyan"}
_WORKFLOW_COMMAND = re.compile(r"^(\s*+):(?=:\w.*::)")


class Diff(Reporter[Report]):
    def page(self, report: Report) -> Iterable[str]:
        return ()

    def fixed_page(self, before: Source, after: Source, report: Report) -> Iterator[str]:
        old, new = (re.findall(r".*\n|.+", source.original) for source in (before, after))
        name = inert(report.path) + "\t" * (" " in report.path)
        for line in unified_diff(old, new, f"a/{name}", f"b/{name}"):
            text = line.removesuffix("\n").removesuffix("\r")
            shown = _WORKFLOW_COMMAND.sub("\\1\uff1a", "\t".join(map(inert, text.split("\t"))))
            yield style(shown, fg=_COLOURS.get(line[0])) + "\r" * line.endswith("\r\n")
            if not line.endswith("\n"):
                yield "\\ No newline at end of file"


REPORTER = Diff
