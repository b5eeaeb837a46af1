"""A file of accepted findings, so that old docs fail only on new faults."""

import json
import os
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from coherlint.document.decoding import read_file
from coherlint.errors import InputError, SettingsError
from coherlint.project.files import replace_file
from coherlint.project.settings import absolute
from coherlint.results import Finding
from coherlint.rule_groups import CONTEXT_RULES, MODEL_RULES, related_rules

VERSION = 1
_EXCERPT, _SHORTEST_CUT = 300, 60
"""An excerpt is cut at the first length. Some baselines have theirs cut at the second."""
_FEWEST_WORDS = 4
_LOCK_SECONDS = 20
_Key = tuple[str, object]
"""A rule, and something that is known of a finding's text."""


class Entry(NamedTuple):
    fingerprint: str
    rule: str
    excerpt: str


class Match(NamedTuple):
    new: list[Finding]
    unused: list[Entry]
    """The entries that excused nothing."""


class Baseline:
    def __init__(self, path: Path, files: Mapping[str, list[Entry]]) -> None:
        self.path, self._folder = absolute(path), Path(os.path.realpath(absolute(path).parent))
        self._files: dict[str, list[Entry]] = defaultdict(list)
        for name, entries in files.items():
            self._files[self._key(self._folder / name)] += entries

    @classmethod
    def load(cls, path: Path) -> "Baseline":
        try:
            content = json.loads(read_file(path))
            if (version := content.get("version", 1)) != VERSION:
                raise SettingsError(
                    f"{path}: the baseline has version {version!r}, and this release "
                    f"reads version {VERSION}"
                )
            files = {name: [*map(_entry, entries)] for name, entries in content["files"].items()}
            return cls(path, files)
        except InputError as error:
            raise SettingsError(f"{path}: the baseline {error}") from error
        except (json.JSONDecodeError, RecursionError) as error:
            raise SettingsError(f"{path}: the baseline is not valid JSON: {error}") from error
        except (KeyError, TypeError, AttributeError, ValueError) as error:
            raise SettingsError(f"{path}: not a coherlint baseline") from error

    @classmethod
    def to_update(cls, path: Path) -> "Baseline":
        """Open a baseline for writing. Any other file in its place is refused, not overwritten."""
        if os.path.lexists(path) and not os.path.isfile(path):
            raise SettingsError(f"{path}: not a coherlint baseline")
        return cls.load(path) if os.path.isfile(path) and path.stat().st_size else cls(path, {})

    def orphans(self, folders: Sequence[Path]) -> int:
        """Count the entries of pages that are gone from there, and that no page has taken over."""
        within = tuple(os.path.realpath(folder) + os.sep for folder in folders)
        gone = (
            key for key in self._gone if os.path.normpath(self._folder / key).startswith(within)
        )
        return sum(len(self._files[key]) for key in gone)

    def match(self, page: Path, findings: Sequence[Finding], adopt: bool = False) -> Match:
        """Each entry excuses one finding, so one more copy of a known fault is still reported.

        A page with no entries may be a renamed one. With `adopt`, no other page can then be it.
        """
        key = self._key(page)
        if key not in self._files and findings:
            old = self._former_name(findings)
            if old and adopt:
                self._files[key] = self._files[old]
                self._gone.discard(old)
            key = old or key
        return _match(self._files.get(key, []), findings)

    def write(self, pages: Mapping[Path, tuple[Collection[str], list[Finding]]]) -> None:
        """For each page, replace the entries of the rules that ran with their findings."""
        import filelock

        target = Path(os.path.realpath(self.path))
        lock = target.with_name(f".{target.name}.lock")
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with filelock.SoftFileLock(lock, _LOCK_SECONDS):
                # Another run may have written it while this one was checking pages.
                replace_file(target, self.to_update(self.path)._with(pages).encode())
        except filelock.Timeout as error:
            raise SettingsError(
                f"{self.path}: another run is writing the baseline; if none is, delete {lock}"
            ) from error
        except OSError as error:
            raise SettingsError(
                f"{self.path}: cannot write the baseline: {error.strerror}"
            ) from error

    def _with(self, pages: Mapping[Path, tuple[Collection[str], list[Finding]]]) -> str:
        self._follow_renames()
        for page, (rules, findings) in pages.items():
            kept = [entry for entry in self._files[self._key(page)] if entry.rule not in rules]
            self._files[self._key(page)] = kept + [
                Entry(f.fingerprint, f.rule, f.text[:_EXCERPT]) for f in findings
            ]
        files = {
            key: [entry._asdict() for entry in sorted(entries)]
            for key, entries in sorted(self._files.items())
            if entries and os.path.lexists(self._folder / key)
        }
        return json.dumps({"version": VERSION, "files": files}, indent=2) + "\n"

    def _follow_renames(self) -> None:
        """Give a missing page's entries to a page that has none, but has their sentences."""
        from coherlint.project.discovery import Walk
        from coherlint.readers import read

        for page in Walk(self._folder, lambda *_: False).pages if self._gone else ():
            try:
                sentences = (
                    []
                    if self._key(page) in self._files
                    else read(read_file(page), page.name).sentences
                )
            except InputError:
                continue
            starts = {sentence.text[:_SHORTEST_CUT] for sentence in sentences}
            for key in sorted(self._gone) if starts else ():
                entries = self._files[key]
                if 2 * sum(entry.excerpt[:_SHORTEST_CUT] in starts for entry in entries) >= len(
                    entries
                ):
                    self._files[self._key(page)] = entries
                    self._gone.discard(key)
                    break

    @cached_property
    def _gone(self) -> set[str]:
        return {key for key in self._files if not os.path.lexists(self._folder / key)}

    @cached_property
    def _gone_by_fingerprint(self) -> dict[str, set[str]]:
        keys = defaultdict(set)
        for key in self._gone:
            for entry in self._files[key]:
                keys[entry.fingerprint].add(key)
        return keys

    def _former_name(self, findings: Sequence[Finding]) -> str | None:
        sharing = (
            self._gone_by_fingerprint.get(finding.fingerprint, set()) for finding in findings
        )
        votes = Counter(key for keys in sharing for key in sorted(keys & self._gone))
        return next((key for key, _ in votes.most_common(1)), None)

    def _key(self, page: Path) -> str:
        real = os.path.realpath(page)
        same_drive = os.path.splitdrive(real)[0].lower() == self._folder.drive.lower()
        return Path(os.path.relpath(real, self._folder) if same_drive else real).as_posix()


def _entry(fields: dict[str, object]) -> Entry:
    if not isinstance(fields["fingerprint"], str):
        raise TypeError
    return Entry(fields["fingerprint"], str(fields.get("rule", "")), str(fields.get("excerpt", "")))


def _match(entries: Iterable[Entry], findings: Sequence[Finding]) -> Match:
    """Closer matches go first, so that a like sentence cannot take another finding's entry."""
    match = Match(list(findings), list(entries))
    for of_entry, of_finding in (
        (_identity, _same_rule),
        (_identity, _any_model_rule),
        (_likenesses, _alike),
    ):
        match = _pair_off(match, of_entry, of_finding)
    return _pair_overlapping(match)


def _pair_off(
    match: Match,
    of_entry: Callable[[Entry], Iterable[_Key]],
    of_finding: Callable[[Finding], Iterable[_Key]],
) -> Match:
    """Each finding takes the first free entry with which it shares a key."""
    if not (match.new and match.unused):
        return match
    unused = dict(enumerate(match.unused))
    numbers: dict[_Key, deque[int]] = defaultdict(deque)
    for number, entry in unused.items():
        for key in of_entry(entry):
            numbers[key].append(number)

    def takes_an_entry(finding: Finding) -> bool:
        for key in of_finding(finding):
            while waiting := numbers.get(key):
                if unused.pop(waiting.popleft(), None):
                    return True
        return False

    new = [finding for finding in match.new if not takes_an_entry(finding)]
    return Match(new, list(unused.values()))


def _identity(entry: Entry) -> list[_Key]:
    return [(entry.rule, entry.fingerprint)]


def _same_rule(finding: Finding) -> list[_Key]:
    """An entry with no rule is for any."""
    return [(rule, finding.fingerprint) for rule in (finding.rule, "")]


def _any_model_rule(finding: Finding) -> list[_Key]:
    """The model reports a sentence once, under whichever rule it finds likeliest."""
    is_the_models = not finding.exact and finding.rule in MODEL_RULES
    return [(rule, finding.fingerprint) for rule in sorted(MODEL_RULES) if is_the_models]


def _likenesses(entry: Entry) -> list[_Key]:
    return [(entry.rule, key) for key in _near(entry.excerpt, len(entry.excerpt))]


def _alike(finding: Finding) -> list[_Key]:
    """A changed word may be a slip in a sentence that was only off topic, so groups stay apart."""
    others = () if finding.exact else sorted(related_rules(finding.rule) - {finding.rule})
    keys = [*_near(finding.text, _EXCERPT), *_near(finding.text, _SHORTEST_CUT)]
    return [(rule, key) for rule in (finding.rule, *others) for key in keys]


def _pair_overlapping(match: Match) -> Match:
    """The model may blame one sentence for a bad fit, or a run of sentences that holds it."""
    new, unused = [], list(match.unused)
    for finding in match.new:
        may_move = not finding.exact and finding.rule in CONTEXT_RULES
        if may_move and (entry := next((e for e in unused if _overlaps(e, finding)), None)):
            unused.remove(entry)
        else:
            new.append(finding)
    return Match(new, unused)


def _overlaps(entry: Entry, finding: Finding) -> bool:
    if entry.rule not in CONTEXT_RULES or entry.rule == finding.rule:
        return False
    shorter, longer = sorted((entry.excerpt, finding.text), key=len)
    return shorter in longer and len(shorter.split()) >= _FEWEST_WORDS


def _near(text: str, cut_at: int) -> list[object]:
    """Two texts share one of these when they differ by one word, as far as both are known."""
    words, is_cut = tuple(text.split()), len(text) >= cut_at and cut_at in (_EXCERPT, _SHORTEST_CUT)
    if is_cut:
        words = words[: cut_at // 8]
    if len(words) < _FEWEST_WORDS:
        return []
    shortened = (words[:at] + words[at + 1 :] for at in range(len(words)))
    return [(is_cut, some) for some in (words, *shortened)]
