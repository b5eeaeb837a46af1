"""A fix that puts another name or figure in the place of one."""

from bisect import bisect_right

from coherlint.document import Edit, Span
from coherlint.results import Fix
from coherlint.rules.page import Page


def rewritten(page: Page, span: Span, new: str) -> Fix:
    """Inline code is replaced whole, since no fix may reach into it."""
    whole, is_code = span, page.document.is_code(span.start)
    if is_code:
        code = page.document.code
        found = code[bisect_right(code, span.start, key=lambda each: each.start) - 1]
        whole = Span(found.start, found.end)
    before, after = Span(whole.start, span.start), Span(span.end, whole.end)
    edit = Edit(*whole, f"{page.source(before)}{new}{page.source(after)}")
    return Fix(f'Write "{new}"', (edit,), renames=is_code)
