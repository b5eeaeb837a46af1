"""The protocol's messages, each handed to the server."""

import asyncio
from typing import Any

from lsprotocol import types

from coherlint.project.settings import FILE_NAMES
from coherlint_lsp.checking import edit_end
from coherlint_lsp.server import OpenDocument, Server

server = Server()
_WATCHED = [*FILE_NAMES, "*.json"]  # a baseline or a model's manifest may have any folder


def _table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


@server.feature(types.INITIALIZE)
def initialize(params: types.InitializeParams) -> None:
    server.pushed_settings = _table(params.initialization_options)
    server.trusted = server.pushed_settings.get("trusted") is not False
    if isinstance(debounce := server.pushed_settings.get("debounce"), int | float):
        server.debounce = debounce / 1000


@server.feature(types.INITIALIZED)
def initialized(params: types.InitializedParams) -> None:
    client = server.client_capabilities.workspace or types.WorkspaceClientCapabilities()
    watchers = [types.FileSystemWatcher(f"**/{name}") for name in _WATCHED]
    wanted = [
        (
            client.did_change_watched_files,
            types.WORKSPACE_DID_CHANGE_WATCHED_FILES,
            types.DidChangeWatchedFilesRegistrationOptions(watchers),
        ),
        (client.did_change_configuration, types.WORKSPACE_DID_CHANGE_CONFIGURATION, None),
    ]
    if registrations := [
        types.Registration(method, method, options)
        for ability, method, options in wanted
        if ability and ability.dynamic_registration
    ]:
        server.client_register_capability(types.RegistrationParams(registrations))


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def did_open(params: types.DidOpenTextDocumentParams) -> None:
    item = params.text_document
    document = server.documents.setdefault(item.uri, OpenDocument(item.uri, "", 0, ""))
    document.language, document.version, document.text = item.language_id, item.version, item.text
    server.schedule(document)


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def did_change(params: types.DidChangeTextDocumentParams) -> None:
    if document := server.documents.get(params.text_document.uri):
        text = params.content_changes[-1].text if params.content_changes else document.text
        if text != document.text:
            document.typing_at = edit_end(document.text, text)
        document.version, document.text = params.text_document.version, text
        server.schedule(document, server.debounce)


@server.feature(types.TEXT_DOCUMENT_WILL_SAVE)
def will_save(params: types.WillSaveTextDocumentParams) -> None:
    if document := server.documents.get(params.text_document.uri):
        document.saving_itself = params.reason == types.TextDocumentSaveReason.AfterDelay


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def did_save(params: types.DidSaveTextDocumentParams) -> None:
    if document := server.documents.get(params.text_document.uri):
        if not document.saving_itself:
            document.typing_at = None
        document.saving_itself = False
        server.schedule(document)


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def did_close(params: types.DidCloseTextDocumentParams) -> None:
    server.close(params.text_document.uri)


@server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
def did_change_configuration(params: types.DidChangeConfigurationParams) -> None:
    if "coherlint" in (settings := _table(params.settings)):
        server.pushed_settings = _table(settings["coherlint"])
    server.reload()


@server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def did_change_watched_files(params: types.DidChangeWatchedFilesParams) -> None:
    for document in server.documents.values():
        server.schedule(document, server.debounce)


@server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
def did_change_workspace_folders(params: types.DidChangeWorkspaceFoldersParams) -> None:
    server.reload()


@server.feature(types.TEXT_DOCUMENT_HOVER)
def hover(params: types.HoverParams) -> types.Hover | None:
    checked = server.current(params.text_document.uri)
    return checked.hover(params.position) if checked else None


@server.feature(
    types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix])
)
async def code_action(params: types.CodeActionParams) -> list[types.CodeAction]:
    if not (checked := server.current(params.text_document.uri)):
        return []
    client = server.client_capabilities.workspace
    versioned = bool(client and client.workspace_edit and client.workspace_edit.document_changes)
    return await asyncio.to_thread(checked.actions, params.range, versioned)
