import re

import pytest


@pytest.fixture
def site(project):
    return Site(project)


class Site:
    """A repository whose files have « and » around each link that is dead."""

    def __init__(self, project):
        self.project, self.marked = project, {}
        project.git("init")

    def write(self, files):
        for name, text in files.items():
            self.marked[name] = re.findall("«(.*?)»", text, re.S)
            self.project.write(name, re.sub("[«»]", "", text) + "\n")

    def findings(self, *arguments):
        run = self.project.run("--select", "dead-reference", "--format", "json", *arguments)
        return [(name, x) for name, file in run.files.items() for x in file["findings"]]

    def messages(self, *arguments):
        return [finding["message"] for _, finding in self.findings(*arguments)]

    def check(self, files, *arguments):
        """Just the marked links are reported."""
        self.write(files)
        found = []
        for name, finding in self.findings(*arguments):
            place = finding.get("focus") or finding
            line = (self.project.root / name).read_text().split("\n")[place["start"]["line"] - 1]
            found.append((name, line[place["start"]["column"] - 1 : place["end"]["column"] - 1]))
        assert sorted(found) == sorted((n, x) for n, own in self.marked.items() for x in own)
