"""The parts of the note that gives a finding's reason and its fix."""

from collections.abc import Iterator

from coherlint.document import Source
from coherlint.reports.html.markup import escaped, escaped_path, flattened
from coherlint.reports.wording import fix_options, rule_label, score_basis
from coherlint.results import Finding, Fix

_CONTEXT_CHARS = 40


def reason(finding: Finding, number: int) -> str:
    return (
        f'<p><b class="number">{number}</b> <b>{rule_label(finding)}</b> '
        f"{escaped(finding.message)}</p>"
    )


def remedy(finding: Finding, source: Source) -> Iterator[str]:
    yield f"<p>{escaped(finding.advice)}</p>"
    if fix := finding.fix:
        yield f"<p>Fix: {escaped(fix.title)}, with <code>{fix_options(fix)}</code></p>"
        yield f'<p class="change">{_change(fix, source)}</p>'


def place_and_score(finding: Finding, path: str) -> str:
    line = (finding.focus or finding.range).start.line
    place = f"cell {finding.cell}" if finding.cell else f"line {line}"
    return f"<p><small>{escaped_path(path)}, {place}; score {score_basis(finding)}</small></p>"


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
