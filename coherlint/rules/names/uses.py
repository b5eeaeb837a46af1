"""How often a page uses each name."""

from collections import Counter
from collections.abc import Iterable
from itertools import repeat
from typing import NamedTuple

from coherlint.document.memo import Memo
from coherlint.rules.names.sections import SectionNames

_MOST = 8
"""Higher counts are not told apart, so that an edit seldom changes another section's scores."""

Uses = tuple[int, ...]
"""The counts that `PLACES` names."""
PLACES = ("page", "page_blocks", "page_inline", "page_headings")
UNUSED: Uses = (0,) * len(PLACES)


class _Totals(NamedTuple):
    sections: Counter[SectionNames]
    counts: list[dict[str, int]]
    uses: dict[str, Uses]


def page_uses(sections: Iterable[SectionNames], memo: Memo) -> dict[str, Uses]:
    """It starts from the counts of the page's last text, and recounts the sections that differ."""
    latest = memo.get(page_uses, lambda: [_Totals(Counter(), [{} for _ in PLACES], {})])
    last, now = latest[0], Counter(sections)
    # Another thread may be reading the last totals, so they are copied.
    counts, changed = [some.copy() for some in last.counts], set[str]()
    for section in {section for section, _ in now.items() ^ last.sections.items()}:
        times = now[section] - last.sections[section]
        own = section.everywhere, section.in_blocks, section.inline, section.heading
        for total, some in zip(counts, own, strict=True):
            for name, count in some.items():
                total[name] = total.get(name, 0) + times * count
            changed.update(some)
    uses = last.uses.copy()
    columns = [map(min, map(total.get, changed, repeat(0)), repeat(_MOST)) for total in counts]
    uses.update(zip(changed, zip(*columns, strict=True), strict=True))
    for name in [name for name in changed if uses[name] == UNUSED]:
        del uses[name]
        for total in counts:
            total.pop(name, None)
    latest[0] = _Totals(now, counts, uses)
    return uses
