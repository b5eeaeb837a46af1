"""Which names occur in a project's files. Only their checksums are kept."""

import hashlib
import stat
import string
import time
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from zlib import crc32

from coherlint.cache.store import Store
from coherlint.document import Document
from coherlint.index.facts import Fact
from coherlint.index.files import Files

LARGEST_FILE = 1_000_000
"""A larger one is data, or was generated."""
_GROUPS = 256
"""Files are cached in so many groups. A changed file costs a new reading of its group."""
_SETTLED_NS = 2_000_000_000
"""A file that changed more recently may change again and keep its time."""
_IN_NAMES = (string.ascii_letters + string.digits + "_-").encode()
_TO_SPACES = bytes(byte if byte in _IN_NAMES else ord(" ") for byte in range(256))


def name_checksums(texts: Iterable[bytes]) -> bytes:
    """In order. A name with hyphens counts whole and in its parts."""
    names: set[bytes] = set()
    for text in texts:
        names.update(text.translate(_TO_SPACES).split())
    for name in [name for name in names if b"-" in name]:
        names.update(name.split(b"-"), [name.strip(b"-")])
    return array("I", sorted(map(crc32, names))).tobytes()


def has_name(checksums: bytes, name: str) -> bool:
    """`name` has only letters, digits, underscores and hyphens."""
    known, wanted = memoryview(checksums).cast("I"), crc32(name.strip("-").encode(errors="replace"))
    at = bisect_left(known, wanted)
    return at < len(known) and known[at] == wanted


def _page_names(document: Document) -> bytes:
    return name_checksums([document.source.text.encode(errors="replace")])


PAGE_NAMES = Fact(_page_names)


def source_names(files: Files, names: Sequence[str], store: Store | None) -> list[bytes]:
    """The checksums in some files, as they are on disk, for each group of them."""
    groups: dict[int, list[tuple[str, int, int, int]]] = defaultdict(list)
    for name in names:
        status = files.status(name)
        if status and stat.S_ISREG(status.st_mode) and status.st_size <= LARGEST_FILE:
            stamp = name, status.st_size, status.st_mtime_ns, status.st_ctime_ns
            groups[crc32(name.encode(errors="replace")) % _GROUPS].append(stamp)
    keyed = {
        hashlib.sha256(repr(("names", str(files.root), stamps)).encode()).digest()[:16]: stamps
        for stamps in groups.values()
    }
    known, settled = store.get([*keyed]) if store else {}, time.time_ns() - _SETTLED_NS
    on_disk, lasting = Files(files.root, list, files.within), {}
    for key, stamps in keyed.items():
        if key not in known:
            texts = (on_disk.read(name, LARGEST_FILE) for name, *_ in stamps)
            known[key] = name_checksums(text for text in texts if text and b"\0" not in text)
            if all(max(times) < settled for _, _, *times in stamps):
                lasting[key] = known[key]
    if store and lasting:
        store.put(lasting)
    return [*known.values()]
