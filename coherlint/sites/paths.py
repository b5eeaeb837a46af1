"""Tell a file that is gone from one that this checkout merely lacks."""

import posixpath
import re
import stat
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import accumulate, filterfalse
from typing import Any

from coherlint.index.project import Index
from coherlint.regex import regex

PAGE_SUFFIXES = (
    *(".md", ".markdown", ".mdown", ".mkd", ".mdx", ".qmd", ".rmd", ".ipynb"),
    *(".rst", ".rest", ".adoc", ".asciidoc"),
)
_SCRIPT = regex(
    r"(?i)(?:(?:^|/)(?:(?:gnu)?makefile|justfile|rakefile|taskfile\.ya?ml|dockerfile|cmakelists\.txt"
    r"|(?:conf|noxfile|tasks|setup|\w*(?:docs?|gen|build)\w*)\.(?:py|[mc]?js|ts|rb|jl|exs?)"
    r"|(?:package|composer|docfx)\.json|pyproject\.toml|netlify\.toml|tox\.ini|pom\.xml"
    r"|\.readthedocs\.ya?ml|\.gitlab-ci\.yml|\.github/workflows/[^/]+|[^/]*playbook[^/]*\.yml"
    r"|antora\.yml|docs?/(?:[^/]+/){0,2}[^/]+\.py)|\.(?:sh|bash|mk|gradle|kts))$"
)
_MOST_SCRIPTS = 500
_WRITES = regex(r"(?i)\b(?:cp|mv|ln|tee|rsync|curl|wget|copy\w*|open|write\w*|out\w*)\b|>| -o ")


def joined(folder: str, path: str) -> str:
    """A path that starts with a slash counts from the folder too."""
    name = posixpath.normpath(posixpath.join(folder, path.lstrip("/")) or ".")
    return "" if name == "." else name


def folder_of(name: str) -> str:
    return name.rpartition("/")[0]


def stem_of(name: str) -> str:
    """Without its folder and all its suffixes."""
    return posixpath.basename(name).lstrip(".").partition(".")[0]


def folders_above(name: str) -> Iterator[str]:
    """The nearest first, and the project's root last."""
    while name:
        yield (name := folder_of(name))


def is_within(name: str, folder: str) -> bool:
    return not folder or name.startswith(f"{folder}/")


def is_page_name(name: str) -> bool:
    return name.lower().endswith(PAGE_SUFFIXES)


def is_asciidoc(name: str) -> bool:
    return name.lower().endswith((".adoc", ".asciidoc"))


def is_there(index: Index, name: str) -> bool:
    files = index.files
    if name in files.versions:
        return files.is_file(name)
    # The status is by far the quickest to get, and most names that are tried have none.
    is_plain = not name.startswith("../") and name.isprintable()
    if (not is_plain or files.status(name)) and (files.is_file(name) or files.is_folder(name)):
        return True
    return name in index.derived(_folders_of_versions)


def is_gone(index: Index, name: str) -> bool:
    """Whether nothing will supply a file that is not there."""
    files = index.files
    if not (name.isprintable() and files.holds(name) and index.is_complete):
        return False
    if is_ignored(index, name):
        return False
    *folders, _ = accumulate(name.split("/"), "{}/{}".format)
    listed, folder = index.derived(_listed), next(filterfalse(files.is_folder, folders), "")
    # Git lists a submodule or a symbolic link as one name.
    if not listed.isdisjoint(folders) or not index.derived(_submodules).isdisjoint(
        (*folders, name)
    ):
        return False
    if (status := files.status(name)) and stat.S_ISLNK(status.st_mode):
        return False
    if _may_be_sparse(index) and any(own == name or is_within(own, name) for own in listed):
        return False
    templates = named(index, stem_of(name))
    if any(own.startswith(f"{name}.") and not is_page_name(own) for own in templates):
        return False
    return not _is_written_by_script(index, name, folder)


def is_ignored(index: Index, name: str) -> bool:
    """Whether a `.gitignore` has a line for it, or for a folder that it is in."""
    for folder in folders_above(name):
        matches, rest = index.derived(_ignore_file, folder), name[len(folder) :].lstrip("/")
        if matches(rest) or matches(f"{rest}/"):
            return True
    return False


def named(index: Index, stem: str) -> list[str]:
    """The files with this stem, in any case."""
    return index.derived(_by_stem).get(stem.lower(), [])


def scripts(index: Index) -> str:
    """The text of the files that may build a site."""
    return index.derived(_scripts)


def found_in_files(index: Index, pattern: re.Pattern[bytes], suffixes: tuple[str, ...]) -> set[str]:
    """What a pattern's group matches in the files with these suffixes."""
    contents = (index.files.read(x, 1_000_000) for x in index.files.names if x.endswith(suffixes))
    return {x.decode(errors="replace") for own in contents if own for x in pattern.findall(own)}


def _is_written_by_script(index: Index, name: str, missing_folder: str) -> bool:
    """A script that names it beside a word such as `cp`, or that names its missing folder."""
    own = posixpath.basename(name)
    own = "/".join(name.split("/")[-2:]) if stem_of(own).lower() in ("index", "readme") else own
    as_file = re.compile(rf"(?<![\w.-]){re.escape(own)}(?![\w.-])")
    if any(as_file.search(line) for line in index.derived(_writing_lines)):
        return True
    tail = "/".join(missing_folder.split("/")[-2:])
    return "/" in tail and bool(re.search(rf"{re.escape(tail)}(?![\w.-])", scripts(index)))


def _may_be_sparse(index: Index) -> bool:
    """A linked work tree keeps its settings outside the project, where they are not read."""
    status = index.files.status(".git")
    is_linked = status and not stat.S_ISDIR(status.st_mode)
    return bool(is_linked or index.files.status(".git/info/sparse-checkout"))


def _listed(index: Index) -> set[str]:
    return {name.rstrip("/") for name in index.files.names}


def _folders_of_versions(index: Index) -> set[str]:
    versions = index.files.versions
    return {folder for name, read in versions.items() if read for folder in folders_above(name)}


def _submodules(index: Index) -> set[str]:
    return set(re.findall(r"(?m)^[ \t]*+path *= *(.*\S)", index.text(".gitmodules") or ""))


def _by_stem(index: Index) -> dict[str, list[str]]:
    table = defaultdict(list)
    for name in index.files.names:
        table[stem_of(name).lower()].append(name)
    return table


def _scripts(index: Index) -> str:
    names = [name for name in index.files.names if _SCRIPT.search(name[-200:])]
    names.sort(key=lambda name: name.count("/"))
    return "\n".join(index.text(name) or "" for name in names[:_MOST_SCRIPTS])


def _writing_lines(index: Index) -> list[str]:
    """With a Makefile's targets."""
    lines = scripts(index).splitlines()
    return [
        line for line in lines if _WRITES.search(line) or re.match(r"[^\s:]+\.\w+:", line[:200])
    ]


def _ignore_file(index: Index, folder: str) -> Callable[[str], bool]:
    from pathspec import GitIgnoreSpec

    valid: list[Any] = []
    for line in (index.text(joined(folder, ".gitignore")) or "").splitlines():
        with suppress(ValueError, re.error):
            valid += GitIgnoreSpec.from_lines([line]).patterns
    return GitIgnoreSpec(valid).match_file
