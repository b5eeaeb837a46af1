"""A client that drives the real language server."""

import asyncio
import sys
from contextlib import asynccontextmanager

from lsprotocol import types
from pytest_lsp import make_test_lsp_client


class Editor:
    def __init__(self, client, published):
        self.client, self.published, self.versions = client, published, {}

    async def diagnostics(self):
        return list((await asyncio.wait_for(self.published.get(), 60)).diagnostics)

    async def rules(self):
        return [diagnostic.code for diagnostic in await self.diagnostics()]

    def open(self, uri, text, language="markdown"):
        self.versions[uri] = 1
        item = types.TextDocumentItem(uri, language, 1, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def type(self, uri, text):
        self.versions[uri] += 1
        document = types.VersionedTextDocumentIdentifier(self.versions[uri], uri)
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    def save(self, uri, reason=types.TextDocumentSaveReason.Manual):
        document = types.TextDocumentIdentifier(uri)
        self.client.text_document_will_save(types.WillSaveTextDocumentParams(document, reason))
        self.client.text_document_did_save(types.DidSaveTextDocumentParams(document))

    async def actions(self, uri, only=None):
        context = types.CodeActionContext([], only)
        params = types.CodeActionParams(types.TextDocumentIdentifier(uri), span(0, 0, 99), context)
        return list(await self.client.text_document_code_action_async(params))

    def file_changed(self, path):
        event = types.FileEvent(path.as_uri(), types.FileChangeType.Changed)
        self.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))


@asynccontextmanager
async def editing(*folders, encoding="utf-16", **options):
    client, published = make_test_lsp_client(), asyncio.Queue()
    handlers = client.protocol.fm.features
    handlers[types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS] = lambda params: published.put_nowait(params)
    await client.start_io(sys.executable, "-m", "coherlint_lsp", "--stdio")
    capabilities = types.ClientCapabilities(
        general=types.GeneralClientCapabilities(position_encodings=[encoding]),
        workspace=types.WorkspaceClientCapabilities(configuration=True),
    )
    await client.initialize_session(
        types.InitializeParams(
            capabilities,
            initialization_options={"debounce": 20} | options,
            workspace_folders=[types.WorkspaceFolder(f.as_uri(), f.name) for f in folders],
        )
    )
    try:
        yield Editor(client, published)
    finally:
        await client.shutdown_session()
        await client.stop()


def span(line, start, end):
    return types.Range(types.Position(line, start), types.Position(line, end))
