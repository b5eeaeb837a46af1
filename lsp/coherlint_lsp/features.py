"""The protocol's messages, each handed to the server."""

import asyncio
from typing import Any

from lsprotocol import types

from coherlint.project.settings import FILE_NAMES
from coherlint.readers import READERS
from coherlint_lsp import notebooks
from coherlint_lsp.accepting import Client
from coherlint_lsp.checking import NOTEBOOK
from coherlint_lsp.server import Server
from coherlint_lsp.snapshot import Part

server = Server()
# A baseline, a model's manifest, a linked page and a site's settings may have any name and folder.
_WATCHED = [
    *FILE_NAMES,
    "*.json",
    "*.yml",
    "*.yaml",
    "conf.py",
    ".gitignore",
    *(f"*{suffix}" for reader in READERS for suffix in reader.suffixes),
]
_FIX_ALL = f"{types.CodeActionKind.SourceFixAll.value}.coherlint"


def _table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


@server.feature(types.INITIALIZE)
def initialize(params: types.InitializeParams) -> None:
    options = _table(params.initialization_options)
    server.pushed_settings = _table(options.get("coherlint", options))
    server.trusted = server.pushed_settings.get("trusted") is not False
    if isinstance(debounce := server.pushed_settings.get("debounce"), int | float):
        server.debounce = debounce / 1000


@server.feature(types.INITIALIZED)
def initialized(params: types.InitializedParams) -> None:
    client = server.client_capabilities.workspace or types.WorkspaceClientCapabilities()
    watchers = [types.FileSystemWatcher(f"**/{name}") for name in _WATCHED]
    texts = server.client_capabilities.text_document
    sync = texts.synchronization if texts else None
    # An edit of a settings file must fit its text in the editor, which may not be saved yet.
    files = [types.TextDocumentFilterPattern(f"**/{name}", scheme="file") for name in FILE_NAMES]
    whole = types.TextDocumentChangeRegistrationOptions(types.TextDocumentSyncKind.Full, files)
    wanted = [
        (
            client.did_change_watched_files,
            types.WORKSPACE_DID_CHANGE_WATCHED_FILES,
            types.DidChangeWatchedFilesRegistrationOptions(watchers),
        ),
        (client.did_change_configuration, types.WORKSPACE_DID_CHANGE_CONFIGURATION, None),
        (sync, types.TEXT_DOCUMENT_DID_OPEN, types.TextDocumentRegistrationOptions(files)),
        (sync, types.TEXT_DOCUMENT_DID_CHANGE, whole),
        (sync, types.TEXT_DOCUMENT_DID_CLOSE, types.TextDocumentRegistrationOptions(files)),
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
    server.open(item.uri, item.language_id, [Part(item.uri, item.version, item.text)])


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def did_change(params: types.DidChangeTextDocumentParams) -> None:
    if document := server.documents.get(params.text_document.uri):
        text = params.content_changes[-1].text if params.content_changes else document.text
        server.change(document, [Part(document.uri, params.text_document.version, text)])


@server.feature(types.TEXT_DOCUMENT_WILL_SAVE)
def will_save(params: types.WillSaveTextDocumentParams) -> None:
    if document := server.documents.get(params.text_document.uri):
        document.saving_itself = params.reason == types.TextDocumentSaveReason.AfterDelay


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def did_save(params: types.DidSaveTextDocumentParams) -> None:
    server.saved(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def did_close(params: types.DidCloseTextDocumentParams) -> None:
    server.close(params.text_document.uri)


@server.feature(types.NOTEBOOK_DOCUMENT_DID_OPEN)
def did_open_notebook(params: types.DidOpenNotebookDocumentParams) -> None:
    notebook = params.notebook_document
    server.open(
        notebook.uri, NOTEBOOK, notebooks.opened(notebook.cells, params.cell_text_documents)
    )


@server.feature(types.NOTEBOOK_DOCUMENT_DID_CHANGE)
def did_change_notebook(params: types.DidChangeNotebookDocumentParams) -> None:
    uri, changes = params.notebook_document.uri, params.change.cells
    notebook = server.workspace.get_notebook_document(notebook_uri=uri)
    if changes and notebook and (document := server.documents.get(uri)):
        parts = notebooks.changed(document.parts, notebook.cells, changes, server.encoding)
        if tuple(parts) != document.parts:  # to run a cell changes only its summary
            server.change(document, parts)


@server.feature(types.NOTEBOOK_DOCUMENT_DID_SAVE)
def did_save_notebook(params: types.DidSaveNotebookDocumentParams) -> None:
    server.saved(params.notebook_document.uri)


@server.feature(types.NOTEBOOK_DOCUMENT_DID_CLOSE)
def did_close_notebook(params: types.DidCloseNotebookDocumentParams) -> None:
    server.close(params.notebook_document.uri)


@server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
def did_change_configuration(params: types.DidChangeConfigurationParams) -> None:
    if "coherlint" in (settings := _table(params.settings)):
        server.pushed_settings = _table(settings["coherlint"])
    server.reload()


@server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def did_change_watched_files(params: types.DidChangeWatchedFilesParams) -> None:
    if any(change.uri.rpartition("/")[2] in FILE_NAMES for change in params.changes):
        server.reload()
    else:
        server.files_changed()


@server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
def did_change_workspace_folders(params: types.DidChangeWorkspaceFoldersParams) -> None:
    server.reload()


@server.feature(types.TEXT_DOCUMENT_HOVER)
async def hover(params: types.HoverParams) -> types.Hover | None:
    checked, client = (
        server.current(params.text_document.uri),
        server.client_capabilities.text_document,
    )
    formats = client.hover.content_format if client and client.hover else None
    kind = formats[0] if formats else types.MarkupKind.PlainText
    if not checked:
        return None
    return await asyncio.to_thread(checked.hover, params.text_document.uri, params.position, kind)


@server.feature(
    types.TEXT_DOCUMENT_CODE_ACTION,
    types.CodeActionOptions([types.CodeActionKind.QuickFix, _FIX_ALL]),
)
async def code_action(params: types.CodeActionParams) -> list[types.CodeAction]:
    uri, only = params.text_document.uri, params.context.only
    workspace = server.client_capabilities.workspace
    edits = (workspace and workspace.workspace_edit) or types.WorkspaceEditClientCapabilities()
    versioned = bool(edits.document_changes)

    def is_wanted(kind: str) -> bool:
        prefixes = (f"{getattr(wanted, 'value', wanted)}." for wanted in only or ())
        return f"{kind}.".startswith(tuple(prefixes))

    actions = []
    if is_wanted(_FIX_ALL) and (edit := await server.safe_fixes(uri, versioned)):
        actions.append(types.CodeAction("Apply coherlint's safe fixes", _FIX_ALL, edit=edit))
    if (not only or is_wanted(types.CodeActionKind.QuickFix.value)) and (
        checked := server.current(uri)
    ):
        creates = types.ResourceOperationKind.Create in (edits.resource_operations or ())
        client = Client(versioned, creates, server.open_files())
        actions += await asyncio.to_thread(checked.actions, uri, params.range, client)
    return actions


@server.feature(types.SHUTDOWN)
def shutdown(params: None) -> None:
    server.is_shut_down = True
