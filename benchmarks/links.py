"""Compare the dead links that are reported with those that a site's own generator leaves dead.

    python benchmarks/links.py PROJECT --pages docs --build "mkdocs build -d {out}" [--damage 20]

It works on a copy of PROJECT. With --damage, it first renames that many headings, labels and pages,
and also checks the change as `--staged` does. The build is a shell command, run in the copy.
It exits with 1 if a reported link resolves in the built HTML.
"""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from functools import cache
from html.parser import HTMLParser
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from coherlint.document.slugs import key
from coherlint.sites.paths import is_page_name, stem_of

_TARGET = re.compile(r"(?m)^(?:#{2,3} |\.\. _(?=[\w-]+:$)|\((?=[\w-]+\)=$)|\[\[|\[#)(?=\w)")
_UNRESOLVED = re.compile(r"\b(?:problematic|std-ref|std-doc|xref myst|unresolved)\b")
_IN_MENU = 15
_GIT = ["git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid"]


class Broken(NamedTuple):
    """A link that leads nowhere in the HTML. One that was not made a link has only its text."""

    page: Path
    names: frozenset[str]
    text: str


class Reported(NamedTuple):
    path: str
    line: int
    message: str
    source: str


class Html(HTMLParser):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.ids: set[str] = set()
        self.links: list[list[str]] = []
        self._open: list[tuple[str, list[str]]] = []
        self.feed(path.read_text(errors="replace"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        own = {name: value or "" for name, value in attrs}
        self.ids.update([own.get("id", ""), own.get("name", "")])
        is_unresolved = tag == "span" and _UNRESOLVED.search(own.get("class", ""))
        if (tag == "a" and own.get("href")) or (
            is_unresolved and (not self._open or "problematic" in own["class"])
        ):
            self.links.append([own.get("href", ""), ""])
            self._open.append((tag, self.links[-1]))

    def handle_data(self, data: str) -> None:
        for _, link in self._open:
            link[1] += data

    def handle_endtag(self, tag: str) -> None:
        if self._open and self._open[-1][0] == tag:
            self._open.pop()


def broken_links(site: Path) -> Iterator[Broken]:
    parsed = cache(Html)
    for page in sorted(site.rglob("*.html")):
        for href, text in parsed(page).links:
            url = urlsplit(href)
            if url.scheme or url.netloc or url.path.startswith("/"):
                continue
            path, fragment = unquote(url.path), unquote(url.fragment)
            target = Path(os.path.normpath(page.parent / path)) if path else page
            target = target / "index.html" if target.is_dir() else target
            if not href:
                yield Broken(page, frozenset(), key(text))
            elif not target.is_file() or fragment.endswith(".adoc") or ".adoc#" in fragment:
                names = (stem_of(path.rstrip("/")), *map(stem_of, re.split("[#:]", fragment)))
                yield Broken(page, frozenset(map(key, names)) - {""}, key(text))
            elif target.suffix == ".html" and fragment not in parsed(target).ids:
                yield Broken(page, frozenset([key(fragment)]), key(text))


def damage(pages: list[Path], count: int, seed: int) -> None:
    """It prefers the pages and targets whose names occur in another place."""
    rng, texts = random.Random(seed), {page: page.read_text() for page in pages}
    everything = key("".join(texts.values()))
    places = [
        (page, found.end())
        for page, text in texts.items()
        for found in _TARGET.finditer(text)
        if everything.count(key(text[found.end() :].partition("\n")[0])) > 1
    ]
    for page, at in sorted(rng.sample(places, min(count, len(places))), reverse=True):
        texts[page] = f"{texts[page][:at]}new-{texts[page][at:]}"
        page.write_text(texts[page])
    movable = [page for page in pages if page.stem not in ("index", "nav")]
    for page in rng.sample(movable, min(count // 10, len(movable) // 10)):
        page.rename(page.with_stem(f"{page.stem}-2"))


def findings(root: Path, *options: str) -> Iterator[Reported]:
    command = [sys.executable, "-m", "coherlint", "check", "--select", "dead-reference"]
    command += ["--threads", "1", "--format", "json", *options]
    report = json.loads(subprocess.run(command, cwd=root, capture_output=True).stdout)
    for file in report["files"]:
        lines = (root / file["path"]).read_text().split("\n")
        for finding in file["findings"]:
            if re.match(r"This (?:links|refers) to", finding["message"]):
                start, end = finding["start"]["line"], finding["end"]["line"]
                source = " ".join(lines[start - 1 : end])
                yield Reported(file["path"], start, finding["message"], source)


def compare(found: list[Reported], broken: list[Broken], site: Path, pages: str) -> set[Broken]:
    """Print the reported links that resolve, and return the dead links that were reported."""
    built = {name for page in site.rglob("*.html") for name in _names_of(page)}
    seen, wrong = set[Broken](), 0
    for path, line, message, source in found:
        target, own = message.split('"')[1], key(stem_of(path))
        name = key(stem_of(target.rpartition(":")[2]) if "there is no such" in message else target)
        is_cut = target.endswith("...")
        same = {
            link
            for link in broken
            # An included file has no page of its own.
            if own not in built or own in _names_of(link.page)
            if any(x.startswith(name) if is_cut else x == name for x in link.names)
            or (not link.names and link.text and link.text in key(source))
        }
        seen |= same
        # Sphinx leaves no trace of an entry in a table of contents whose page is missing.
        folder = site / os.path.relpath(Path(path).parent, pages)
        is_entry = source.strip().rstrip(">").endswith(target) and path.endswith((".rst", ".md"))
        if not same and not (is_entry and not (folder / f"{target}.html").exists()):
            wrong += 1
            print(f"  RESOLVES {path}:{line}: {message}")
    print(f"  {len(found)} links are reported, and {wrong} of them resolve")
    if wrong:
        raise SystemExit(1)
    return seen


def _names_of(page: Path) -> set[str]:
    return {key(page.stem), key(page.parent.name)} if page.stem == "index" else {key(page.stem)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("--pages", required=True, help="the folder of the site's sources")
    parser.add_argument("--build", required=True, help="{out} stands for the folder of the HTML")
    parser.add_argument("--damage", type=int, default=0)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--missed", action="store_true", help="list dead links that were missed")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        root, site = Path(folder, "project"), Path(folder, "site")
        shutil.copytree(arguments.project, root, True, shutil.ignore_patterns(".git"))
        for words in (["init"], ["add", "."], ["commit", "-m", "start"]):
            subprocess.run([*_GIT, *words], cwd=root, check=True, capture_output=True)
        pages = sorted(x for x in (root / arguments.pages).rglob("*") if is_page_name(x.name))
        damage(pages, arguments.damage, arguments.seed)
        subprocess.run([*_GIT, "add", "."], cwd=root, check=True)
        runs = {"all pages": [*findings(root, arguments.pages)]}
        if arguments.damage:
            runs["--staged"] = [*findings(root, "--staged")]
        build = arguments.build.replace("{out}", str(site))
        run = subprocess.run(build, shell=True, cwd=root, capture_output=True, text=True)
        if not any(site.rglob("*.html")):
            sys.exit(f"the build made no page:\n{run.stderr[-2000:]}")
        broken = [*dict.fromkeys(broken_links(site))]
        # A link that many pages have is in the menu, which is no page's text.
        counts = Counter((link.names, link.text) for link in broken)
        in_text = [link for link in broken if counts[link.names, link.text] < _IN_MENU]
        for name, found in runs.items():
            print(f"{name}:")
            seen = compare(found, broken, site, arguments.pages)
            missed = [link for link in in_text if link not in seen]
            print(f"  {len(in_text) - len(missed)} of the {len(in_text)} dead links are found")
            for link in missed if arguments.missed else ():
                print("  missed", link.page.relative_to(site), *link.names, link.text)


if __name__ == "__main__":
    main()
