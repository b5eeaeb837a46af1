"""The facts of all of a project's pages, and the questions that a check may ask about them."""

import hashlib
import os
import posixpath
import threading
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any, TypeVar

from coherlint.document.decoding import decode
from coherlint.document.memo import Memo
from coherlint.errors import InputError
from coherlint.index.facts import Fact, FactCache, content_digest
from coherlint.index.files import Files
from coherlint.index.names import LARGEST_FILE, PAGE_NAMES, has_name, source_names
from coherlint.readers import holds_prose, is_page, size_limit

T = TypeVar("T")
Q = TypeVar("Q", bound=Callable[..., Any])
MOST_PAGES = 20_000

Asked = tuple[str, tuple[str, ...], str]
"""A query's name, its arguments, and a digest of its answer."""
_QUERIES: dict[str, Callable[..., object]] = {}


class Index:
    """One state of a project. It reads a file when it is first asked about. Thread-safe."""

    def __init__(
        self,
        files: Files,
        facts: FactCache,
        is_checked: Callable[[str], bool] = lambda name: True,
        changed: Collection[str] = (),
        before: "Index | None" = None,
    ) -> None:
        """`is_checked` tells the pages that a run on the whole project would check."""
        self.files, self.changed = files, frozenset(changed)
        """The pages that differ from the commit that a run compares with."""
        self.before = before
        """The project at that commit."""
        self._facts, self.is_checked = facts, is_checked
        self._memo, self._lock = Memo(), threading.RLock()

    def derived(self, build: Callable[..., T], *arguments: Any) -> T:
        """What `build` makes of this index and the arguments. It is called once for them."""
        with self._lock:
            return self._memo.get((build, arguments), build, self, *arguments)

    def pages(self) -> list[str]:
        """Each file that a reader knows, with the files of a folder before its subfolders."""
        return self.derived(Index._list_pages) if self.is_complete else []

    def checked_pages(self) -> list[str]:
        """Without what the settings exclude, or a folder run leaves out."""
        return self.derived(Index._list_checked)

    def ranks(self) -> dict[str, int]:
        """Of two checked pages that disagree, the later is reported. Changed pages come last."""
        return self.derived(Index._rank_pages)

    @property
    def is_complete(self) -> bool:
        """False past the limits, where the project seems to have no pages."""
        return len(self.derived(Index._list_pages)) <= MOST_PAGES and not self.files.is_too_large

    @property
    def was_too_large(self) -> bool:
        """Whether a check has asked for all pages in vain."""
        return (Index._list_pages, ()) in self._memo and not self.is_complete

    def fact(self, fact: Fact[T], page: str) -> T | None:
        """None if the page is not there, or cannot be read."""
        return self.facts(fact, [page]).get(page)

    def facts(self, fact: Fact[T], pages: Iterable[str]) -> dict[str, T]:
        """Of those pages that can be read, in their order."""
        with self._lock:
            digests = {name: own for name in pages if (own := self.derived(Index._digest, name))}
            self._facts.load(fact, digests.values())
            found = {name: self.derived(Index._fact, fact, name) for name in digests}
            self._facts.save()
        return {name: value for name, value in found.items() if value is not None}

    def text(self, name: str) -> str | None:
        """Of a small file, such as a site's settings."""
        with suppress(InputError):
            content = self.files.read(name, LARGEST_FILE)
            return None if content is None else decode(content)
        return None

    def has_name(self, name: str, besides: str) -> bool:
        """Whether it is a whole word of any text file but that page. True if that is not known."""
        if not self.is_complete:
            return True
        pages = self.derived(Index._page_names)
        return any(has_name(own, name) for page, own in pages.items() if page != besides) or any(
            has_name(group, name) for group in self.derived(Index._source_names)
        )

    def _list_pages(self) -> list[str]:
        suffixes = {name[name.rfind(".") :] for name in self.files.names}
        known = tuple(suffix for suffix in suffixes if is_page(PurePosixPath(f"a{suffix}")))
        pages = (name for name in self.files.names if name.endswith(known))
        return sorted(pages, key=lambda name: (name.split("/")[:-1], name))

    def _list_checked(self) -> list[str]:
        def is_prose(name: str) -> bool:
            return holds_prose(name, lambda size: (self._content(name) or b"")[:size])

        return [name for name in self.pages() if self.is_checked(name) and is_prose(name)]

    def _rank_pages(self) -> dict[str, int]:
        pages = sorted(self.checked_pages(), key=self.changed.__contains__)
        return {page: rank for rank, page in enumerate(pages)}

    def _content(self, name: str) -> bytes | None:
        return self.files.read(name, size_limit(name))

    def _digest(self, name: str) -> bytes | None:
        content = self._content(name) if is_page(PurePosixPath(name)) else None
        return None if content is None else content_digest(name, content)

    def _fact(self, fact: Fact[T], name: str) -> T | None:
        digest = self.derived(Index._digest, name)
        return self._facts.get(fact, name, digest, partial(self._content, name)) if digest else None

    def _page_names(self) -> dict[str, bytes]:
        return self.facts(PAGE_NAMES, self.pages())

    def _source_names(self) -> list[bytes]:
        pages = set(self.pages())
        others = [name for name in self.files.names if name not in pages]
        return source_names(self.files, others, self._facts.store)


def query(function: Q) -> Q:
    """Let checks ask this. It takes an index, the name of the asking page, and strings.

    The index may hold an older text of that page, so the answer must not rest on it. Equal answers
    must have an equal `repr`, which rules out sets.
    """
    _QUERIES[_name(function)] = function
    return function


class Project:
    """What a check of one page is handed. It notes each answer, on which the report then rests."""

    def __init__(self, index: Index, page: str) -> None:
        self._index, self.page = index, page
        self._answers: dict[tuple[str, tuple[str, ...]], Any] = {}

    def ask(self, question: Callable[..., T], *arguments: str) -> T:
        answer: T = self._answer(_name(question), arguments)
        return answer

    @property
    def asked(self) -> list[Asked]:
        return [(*key, _digest(answer)) for key, answer in self._answers.items()]

    def confirms(self, asked: Iterable[Asked]) -> bool:
        """Whether earlier answers still hold."""
        fresh = Project(self._index, self.page)
        return all(
            name in _QUERIES and _digest(fresh._answer(name, tuple(arguments))) == digest
            for name, arguments, digest in asked
        )

    def path_of(self, name: str, own_path: str) -> str:
        """Another file's path, from the same folder as a path of this page."""
        step = posixpath.relpath(f"/{name}", posixpath.dirname(f"/{self.page}"))
        path = Path(os.path.normpath(Path(own_path).parent / step))
        return Path(path if path.is_absolute() else os.path.relpath(path)).as_posix()

    def _answer(self, name: str, arguments: tuple[str, ...]) -> Any:
        if (key := (name, arguments)) not in self._answers:
            self._answers[key] = _QUERIES[name](self._index, self.page, *arguments)
        return self._answers[key]


def _name(function: Callable[..., object]) -> str:
    return f"{function.__module__}.{function.__qualname__}"


def _digest(answer: object) -> str:
    return hashlib.sha256(repr(answer).encode()).hexdigest()[:32]
