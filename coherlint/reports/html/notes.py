"""The note that gives a finding's reason and its fix."""

from collections.abc import Iterator

from coherlint.document import Source
from coherlint.reports.html.markup import escaped, flattened
from coherlint.reports.wording import fix_options
from coherlint.results import Finding, Fix
from coherlint.rules.word_edits import place_of

_CONTEXT_CHARS = 40


def note_body(finding: Finding, number: int, source: Source) -> Iterator[str]:
    place = place_of(finding.start.line, finding.cell)
    basis = (
        "exact check"
        if finding.threshold is None
        else f"score {finding.score:.2f}, below {finding.threshold:.2f}"
    )
    yield (
        f'<p><b class="number">{number}</b> <b>{finding.rule}</b> {escaped(finding.message)} '
        f"<small>{place}; {basis}</small></p><p>{escaped(finding.advice)}</p>"
    )
    if fix := finding.fix:
        yield f"<p>Fix: {escaped(fix.title)}, with <code>{fix_options(fix)}</code></p>"
        yield f'<p class="change">{_change(fix, source)}</p>'


def _change(fix: Fix, source: Source) -> str:
    """The edits among the words around them, as the file has those."""
    edits, text = sorted(fix.edits), source.text
    before = text[max(0, edits[0].start - _CONTEXT_CHARS) : edits[0].start].rpartition("\n\n")[2]
    after = text[edits[-1].end : edits[-1].end + _CONTEXT_CHARS].partition("\n\n")[0]
    parts = [flattened(before if len(before) < _CONTEXT_CHARS else f"… {before.partition(' ')[2]}")]
    reached = edits[0].start
    for start, end, new in edits:
        parts.append(flattened(text[reached:start]))
        parts += [f"<del>{flattened(text[start:end])}</del>"] * (end > start)
        parts += [f"<ins>{flattened(new)}</ins>"] * bool(new)
        reached = end
    parts.append(
        flattened(after if len(after) < _CONTEXT_CHARS else f"{after.rpartition(' ')[0]} …")
    )
    return "".join(parts)
