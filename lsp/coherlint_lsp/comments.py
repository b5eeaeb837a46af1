"""Offer suppression comments that leave a label next to what it names."""

from collections.abc import Iterator
from dataclasses import replace

from coherlint.document import Document, Edit
from coherlint.fixes import suppression_fixes
from coherlint.readers import read
from coherlint.results import Finding, Fix
from coherlint.suppression import Suppressions
from coherlint_lsp.labels import below_attributes, first_label, line_start


def comment_fixes(finding: Finding, text: str, filename: str, language: str) -> Iterator[Fix]:
    document = read(text, filename)
    for fix in suppression_fixes(finding, text, filename, language):
        (edit,) = fix.edits
        moved = (
            e for e in _moved(edit, finding, document) if _works(e, finding, document, filename)
        )
        yield replace(fix, edits=(next(moved, edit),))


def _moved(edit: Edit, finding: Finding, document: Document) -> Iterator[Edit]:
    """The same comment at a place where it parts nothing, the neatest first."""
    if "coherlint-disable-file" in edit.text:
        if edit.text.startswith("\n") and (end := below_attributes(document, edit.end)) > edit.end:
            yield Edit(end, end, edit.text)
        return
    text, start = document.source.text, document.source.offset(finding.start)
    start = next((b.start for b in document.blocks if b.start <= start < b.end), start)
    if (top := first_label(document, start)) is None:
        return
    comment, margin = edit.text.strip("\n").partition("\n")[0], text[line_start(text, top) : top]
    if "\n\n" not in edit.text:
        yield Edit(top, top, f"{comment}\n{margin}")
    yield Edit(top, top, f"{comment}\n{margin.rstrip()}\n{margin}")


def _works(edit: Edit, finding: Finding, document: Document, filename: str) -> bool:
    """Whether the comment hides the finding, and the page reads as before."""
    edited = read(document.source.edited([edit]).original, filename)
    start, end = (
        at + len(edit.text) * (at >= edit.start) for at in document.source.span(finding.range)
    )
    is_hidden = Suppressions(edited).covering(finding.rule, start, end, exact=True)
    return bool(is_hidden) and _outline(edited) == _outline(document)


def _outline(document: Document) -> list[object]:
    return [
        [(block.kind, [s.text for s in block.sentences]) for block in document.blocks],
        [heading.text for heading in document.headings],
        [len(some.items) for some in document.lists],
        len(document.code),
    ]
