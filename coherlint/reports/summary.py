"""The last words of a run."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from click import style

from coherlint.readers import reader_for
from coherlint.reports.reporter import Tally
from coherlint.reports.text import counted, inert, inert_path
from coherlint.reports.wording import rule_counts
from coherlint.results import ListedSection
from coherlint.rules.word_edits import quoted

_MOST_NAMES, _MOST_LISTINGS = 3, 10


def totals(tally: Tally) -> Iterator[str]:
    """Nothing, if no page could be read."""
    if tally.errors and not tally.files:
        return
    parts = [_outcome(tally)]
    if count := tally.warnings.total():
        are = "is a warning, which does" if count == 1 else "are warnings, which do"
        parts.append(f"{count} {are} not fail the run.")
    if tally.accepted:
        parts.append(f"The baseline hides {counted(tally.accepted, 'finding')}.")
    if tally.foreign_paragraphs:
        parts.append(f"Skipped {counted(tally.foreign_paragraphs, 'paragraph')} not in English.")
    if tally.errors:
        parts.append(
            style(f"The run is incomplete: {counted(len(tally.errors), 'error')}.", fg="red")
        )
    yield " ".join(parts)
    yield from left_out(tally)


def _outcome(tally: Tally) -> str:
    files = counted(tally.files, "file")
    if not tally.rules:
        return style(f"No findings in {files}.", fg=None if tally.errors else "green")
    kinds = rule_counts(tally.rules)
    where = files if tally.faulty_files == tally.files else f"{tally.faulty_files} of {files}"
    return style(f"{counted(tally.rules.total(), 'finding')} in {where}", bold=True) + f": {kinds}."


def left_out(tally: Tally, is_dry_run: bool = False) -> Iterator[str]:
    """What the findings do not show, and a reader of any format should know."""
    if tally.fixed:
        yield f"{'Would fix' if is_dry_run else 'Fixed'} {counted(tally.fixed, 'finding')}."
    if tally.stale:
        entries = "1 entry matches" if tally.stale == 1 else f"{tally.stale} entries match"
        yield (
            f"In the baseline, {entries} nothing any more: run --write-baseline to drop "
            f"{'it' if tally.stale == 1 else 'them'}."
        )
    if tally.not_prose:
        names = ", ".join(
            tally.not_prose[:_MOST_NAMES] + ["..."] * (len(tally.not_prose) > _MOST_NAMES)
        )
        yield (
            f"Left out {counted(len(tally.not_prose), 'text file')} with no prose ({inert(names)})."
        )
    if tally.listings:
        yield _listings(tally.listings)


def _listings(listings: Sequence[tuple[str, ListedSection]]) -> str:
    """Sections of one kind that a page has many of are named together, as a changelog's are."""
    groups = defaultdict(list)
    for path, section in listings:
        groups[path, section.kind].append(section)
    names = []
    for (path, kind), sections in groups.items():
        place = f"{inert_path(path)}:"
        if len(sections) > _MOST_NAMES:
            lines = f"{sections[0].start.line}-{sections[-1].start.line}"
            names.append(f"{place}{lines} ({kind}, {len(sections)} sections)")
        else:
            names += (f"{place}{s.start.line}{_title(s)} ({kind})" for s in sections)
    if len(names) > _MOST_LISTINGS:
        names[_MOST_LISTINGS:] = ["and more, which --format json lists"]
    return (
        f"Only exact checks ran in {counted(len(listings), 'section')} of changelogs, "
        f"licences or reading lists: {', '.join(names)}."
    )


def _title(section: ListedSection) -> str:
    return f" {inert(quoted(section.title))}" if section.title else ""


def next_steps(tally: Tally) -> Iterator[str]:
    if tally.fixable:
        more = f", and --unsafe-fixes {tally.fixable_unsafely} more" * bool(tally.fixable_unsafely)
        yield f"--fix mends {counted(tally.fixable, 'finding')}{more}."
    elif tally.fixable_unsafely:
        yield (
            f"--fix --unsafe-fixes mends {counted(tally.fixable_unsafely, 'finding')}; review "
            f"what it changes."
        )
    if tally.rules:
        directive = f"coherlint-disable-next {next(iter(tally.rules))}"
        comment = reader_for(tally.first_faulty).comment.replace("{}", directive)
        yield "To see the evidence for a finding, run coherlint explain FILE:LINE."
        yield f"To suppress a finding, put {comment} above its paragraph."
        yield "To accept all present findings, use --write-baseline FILE."
