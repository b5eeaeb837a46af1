"""Apply a page's fixes to its file."""

from collections.abc import Callable
from typing import NamedTuple

from coherlint.cli.batch import Page
from coherlint.document import Source
from coherlint.document.decoding import decode_source, read_bytes
from coherlint.errors import InputError
from coherlint.fixes import fix_all
from coherlint.project.files import replace_page
from coherlint.project.settings import Settings
from coherlint.readers import size_limit
from coherlint.results import Finding


class Fixed(NamedTuple):
    before: Source
    after: Source
    fixes: int


def fix_page(
    page: Page, checked: Source, findings_in: Callable[[str], list[Finding]], settings: Settings
) -> Fixed | None:
    """`checked` is the text that was linted. An InputError says why the file was left alone."""
    findings = findings_in(checked.text)
    if not any(f.fix and (f.fix.safe or settings.unsafe_fixes) for f in findings):
        return None
    if page.piped is not None and not settings.dry_run:
        raise InputError("it came from standard input; add --dry-run to see the changes")
    most = size_limit(page.name)
    saved = read_bytes(page.path, most + 1) if page.piped is None else b""
    before = decode_source(saved, most) if page.piped is None else page.piped
    if before.text != checked.text:
        raise InputError(
            "it has unstaged changes" if settings.staged else "it changed during the check"
        )
    after, count = fix_all(before, page.name, findings, findings_in, settings.unsafe_fixes)
    if not count:
        return None
    try:
        content = after.to_bytes()
    except UnicodeEncodeError as error:
        raise InputError("its encoding lacks a character of the fix") from error
    if not settings.dry_run:
        replace_page(page.path, saved, content)
    return Fixed(before, after, count)
