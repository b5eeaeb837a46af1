"""The server's state: which documents are open, and the one check that each may have under way."""

import asyncio
import logging
import threading
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from coherlint import __version__
from coherlint.document import Source
from coherlint.errors import CoherlintError, InputError
from coherlint.project.indexes import Indexes
from coherlint.project.workspace import Linters
from coherlint.reports.text import inert
from coherlint_lsp.checking import Buffer, Result, check, fixed_text
from coherlint_lsp.documents import OpenDocument
from coherlint_lsp.notebooks import SYNC
from coherlint_lsp.snapshot import Part, Snapshot
from coherlint_lsp.views import Checked

DEBOUNCE_SECONDS = 0.3
_INDEX_SECONDS = 20
"""An editor does not tell of every change to a file, so an older index is made anew."""


class _StaleError(Exception):
    """The text changed while it was being scored."""


class Server(LanguageServer):
    def __init__(self) -> None:
        # pygls splits lines at form feeds and U+2028, which would corrupt incremental edits.
        super().__init__("coherlint", __version__, types.TextDocumentSyncKind.Full, SYNC)
        # Its copies of a notebook's cells are not used, so it need not warn that they are edited.
        logging.getLogger("pygls.workspace.text_document").disabled = True
        self.documents: dict[str, OpenDocument] = {}
        self.linters = Linters()
        self._indexes, self._indexed_at = Indexes(), time.monotonic()
        self.debounce = DEBOUNCE_SECONDS
        self.trusted, self.is_shut_down = True, False
        self.pushed_settings: dict[str, Any] = {}
        self._pulled_settings: dict[Path, dict[str, Any]] = {}

    def schedule(self, document: OpenDocument, delay: float = 0, quietly: bool = False) -> None:
        """Check the document after `delay`, in place of any check that it has under way.

        A quiet check sends its diagnostics only if they have changed.
        """
        if not quietly:
            document.published = None
        if document.task:
            document.task.cancel()
        document.task = asyncio.create_task(self._check(document, delay))
        document.fixing = None

    def reload(self) -> None:
        self._pulled_settings = {}
        self._forget_indexes()
        for document in self.documents.values():
            self.schedule(document)

    def files_changed(self) -> None:
        """Any file may bear on any document. To check one that has not changed is quick."""
        self._forget_indexes()
        for document in self.documents.values():
            self.schedule(document, self.debounce, quietly=True)

    @property
    def indexes(self) -> Indexes:
        if time.monotonic() > self._indexed_at + _INDEX_SECONDS:
            self._forget_indexes()
        return self._indexes

    def _forget_indexes(self) -> None:
        """The facts of each page are kept, under its content."""
        self._indexes, self._indexed_at = Indexes(self._indexes.facts), time.monotonic()

    @property
    def encoding(self) -> str:
        return types.PositionEncodingKind(self.workspace.position_encoding or "utf-16").value

    def open(self, uri: str, language: str, parts: Sequence[Part]) -> None:
        self._forget_indexes()
        document = self.documents.setdefault(uri, OpenDocument(uri, language))
        document.language, document.parts = language, tuple(parts)
        self.schedule(document)

    def change(self, document: OpenDocument, parts: Sequence[Part]) -> None:
        self._clear({part.uri for part in document.parts} - {part.uri for part in parts})
        document.change(parts)
        self.schedule(document, self.debounce)

    def saved(self, uri: str) -> None:
        if document := self.documents.get(uri):
            if not document.saving_itself:
                document.typing_at = None
            document.saving_itself = False
            self.files_changed()
            self.schedule(document)

    async def safe_fixes(self, uri: str, versioned: bool) -> types.WorkspaceEdit | None:
        """Of a page or one cell. An editor asks for all cells at once, and they share the work."""
        if not (document := self.holder(uri)):
            return None
        snapshot = Snapshot(document.parts, self._buffer(document), self.encoding)
        document.fixing = document.fixing or asyncio.create_task(self._fixed(snapshot.buffer))
        fixed = await asyncio.shield(document.fixing)
        # Other cells may have changed meanwhile, as their own fixes were applied.
        is_current = any(part.uri == uri and part in document.parts for part in snapshot.parts)
        edit = snapshot.difference(uri, fixed) if fixed and is_current else None
        return snapshot.workspace_edit([edit], versioned) if edit else None

    def close(self, uri: str) -> None:
        if document := self.documents.pop(uri, None):
            if document.task:
                document.task.cancel()
            self._clear(part.uri for part in document.parts)

    def holder(self, uri: str) -> OpenDocument | None:
        """The page with this URI, or the notebook that has a cell with it."""
        return next(
            (d for d in self.documents.values() if any(p.uri == uri for p in d.parts)), None
        )

    def open_files(self) -> dict[Path, Part]:
        parts = (part for document in self.documents.values() for part in document.parts)
        return {path: part for part in parts if (path := _path(part.uri))}

    def current(self, uri: str) -> Checked | None:
        """The last check of a page or a cell, unless the text has changed since."""
        document = self.holder(uri)
        checked = document.checked if document else None
        is_current = document and checked and checked.snapshot.parts == document.parts
        return checked if is_current else None

    def _clear(self, uris: Iterable[str]) -> None:
        for uri in uris:
            self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))

    async def _check(self, document: OpenDocument, delay: float) -> None:
        await asyncio.sleep(delay)
        buffer = self._buffer(document)
        settings = await self._settings(buffer.folder)
        stale = threading.Event()

        def progress(done: int, total: int) -> None:
            if stale.is_set():
                raise _StaleError

        try:
            result = await asyncio.to_thread(
                check, buffer, settings, self.linters, self.indexes, progress
            )
            document.problem = None
            document.memo.forget_unused()
        except CoherlintError as error:
            result = Result(None)
            about = f"{buffer.path.name}: " if isinstance(error, InputError) else ""
            self._complain(document, f"{about}{error}")
        finally:
            stale.set()
        # Any change cancels this task, so the document is still the one that was checked.
        snapshot = Snapshot(document.parts, buffer, self.encoding)
        document.checked = (
            Checked(snapshot, result.report, result.with_fixes, result.settings_file)
            if result.report
            else None
        )
        diagnostics = document.checked.diagnostics() if document.checked else {}
        if document.published == diagnostics:
            return
        document.published = diagnostics
        for uri, version, *_ in document.parts:
            self.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(uri, diagnostics.get(uri, []), version)
            )

    async def _fixed(self, buffer: Buffer) -> Source | None:
        settings = await self._settings(buffer.folder)
        with suppress(CoherlintError):  # the document's own check shows the problem
            return await asyncio.to_thread(fixed_text, buffer, settings, self.linters, self.indexes)
        return None

    def _buffer(self, document: OpenDocument) -> Buffer:
        uris = [folder.uri for folder in self.workspace.folders.values()]
        roots = [root for uri in uris or [self.workspace.root_uri or ""] if (root := _path(uri))]
        if path := (file := _path(document.uri)):
            holders = [root for root in roots if path.is_relative_to(root)]
            folder = max(holders, key=lambda root: len(root.parts), default=path.parent)
        else:
            folder = roots[0] if roots else Path.cwd()
            path = folder / "untitled"
        return Buffer(
            path,
            folder,
            document.language,
            document.text,
            document.typing_at,
            self.trusted,
            file is not None,
            document.memo,
        )

    async def _settings(self, folder: Path) -> dict[str, Any]:
        client = self.client_capabilities.workspace
        if client and client.configuration and folder not in self._pulled_settings:
            item = types.ConfigurationItem(folder.as_uri(), "coherlint")
            answers: Any = None
            with suppress(JsonRpcException):
                asked = self.workspace_configuration_async(types.ConfigurationParams([item]))
                answers = await asyncio.shield(asked)  # the answer still comes after a cancel
            answer = answers[0] if answers else None
            self._pulled_settings[folder] = answer if isinstance(answer, dict) else {}
        return self.pushed_settings | self._pulled_settings.get(folder, {})

    def _complain(self, document: OpenDocument, problem: str) -> None:
        """Show each problem once, for as long as any open document has it."""
        if all(other.problem != problem for other in self.documents.values()):
            # VS Code turns [text](command:...) in a message into a link that runs a command.
            message = f"coherlint: {inert(problem).replace('](', '] (')}"
            self.window_show_message(types.ShowMessageParams(types.MessageType.Error, message))
        document.problem = problem


def _path(uri: str) -> Path | None:
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return Path(path) if path and Path(path).name else None
