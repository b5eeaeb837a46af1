"""The action that adds a finding's words to the project's `accept` list."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from lsprotocol import types

from coherlint.document import Source
from coherlint.document.decoding import read_file
from coherlint.errors import InputError
from coherlint.project.discovery import shown_repository
from coherlint.project.settings import FILE_NAMES
from coherlint_lsp.positions import editor_range
from coherlint_lsp.settings_edits import accepting
from coherlint_lsp.snapshot import Part, Snapshot

TITLE = "Accept this phrase for the project"


@dataclass(frozen=True)
class Client:
    """What the editor can do with an edit, and what it has open."""

    versioned: bool
    creates_files: bool
    open_files: Mapping[Path, Part]


def accept_edit(
    phrase: str, settings_file: Path | None, page: Snapshot, client: Client
) -> types.WorkspaceEdit | None:
    buffer = page.buffer
    if not (settings_file or buffer.has_file):
        return None
    path = settings_file or (shown_repository(buffer.path.parent) or buffer.folder) / FILE_NAMES[0]
    part = client.open_files.get(path)
    is_new = not part and not os.path.lexists(path)
    try:
        source = Source(part.text if part else "" if is_new else read_file(path))
    except InputError:
        return None
    if not (insertions := accepting(source.text, phrase)):
        return None
    edits = [
        types.TextEdit(
            editor_range(source, start, end, page.encoding), text.replace("\n", source.line_end)
        )
        for start, end, text in insertions
    ]
    uri = part.uri if part else path.as_uri()
    creates = is_new and client.creates_files
    if not (client.versioned or creates):
        return types.WorkspaceEdit(changes={uri: edits})
    document = types.OptionalVersionedTextDocumentIdentifier(uri, part.version if part else None)
    creation = types.CreateFile(uri, options=types.CreateFileOptions(ignore_if_exists=True))
    return types.WorkspaceEdit(
        document_changes=[*[creation] * creates, types.TextDocumentEdit(document, edits)]
    )
