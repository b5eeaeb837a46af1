"""Time the language server from a one-sentence edit to fresh diagnostics, and watch its memory.

    python benchmarks/editing.py PAGE... [--edits 1000] [--words 5000]

The pages are joined, and cut after so many words of prose. Each edit puts a new word into a random
sentence, so no cache has its passage. Memory is read from /proc, so this needs Linux.
"""

import argparse
import asyncio
import json
import os
import re
import statistics
import sys
import tempfile
import time
from pathlib import Path
from random import Random

from lsprotocol import types
from pygls.lsp.client import LanguageClient

from coherlint.readers import read

URI = "untitled:page"


def long_page(paths: list[Path], wanted: int) -> str:
    document = read("\n\n".join(path.read_text(encoding="utf-8") for path in paths))
    words = 0
    for sentence in document.sentences:
        if (words := words + len(sentence.text.split())) >= wanted:
            return document.source.text[: sentence.end]
    sys.exit(f"the pages have {words} words of prose, and {wanted} are needed")


def resident_mb(pid: int) -> int:
    return int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) // 1024


async def measure(page: str, edits: int) -> dict[str, object]:
    client, published = LanguageClient("benchmark", "1"), asyncio.Queue()
    client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda p: published.put_nowait(p))
    await client.start_io(sys.executable, "-m", "coherlint_lsp")
    options = {"debounce": 0}
    await client.initialize_async(
        types.InitializeParams(types.ClientCapabilities(), initialization_options=options)
    )
    client.initialized(types.InitializedParams())
    item = types.TextDocumentItem(URI, "markdown", 0, page)
    client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    await published.get()

    spaces = (page.find(" ", s.start, s.end) for s in read(page).sentences)
    places = [at for at in spaces if at > 0]
    rng, times, memory = Random(0), [], {}
    for version in range(1, edits + 1):
        at = rng.choice(places)
        change = types.TextDocumentContentChangeWholeDocument(f"{page[:at]} v{version}{page[at:]}")
        document = types.VersionedTextDocumentIdentifier(version, URI)
        began = time.perf_counter()
        client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        assert (await published.get()).version == version
        times.append(1000 * (time.perf_counter() - began))
        if version % max(1, edits // 5) == 0:
            memory[version] = resident_mb(client._server.pid)
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()
    cuts = statistics.quantiles(times, n=20)
    return {"median_ms": round(cuts[9]), "p95_ms": round(cuts[18]), "mb_after_edits": memory}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="+", type=Path)
    parser.add_argument("--edits", type=int, default=1000)
    parser.add_argument("--words", type=int, default=5000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as cache:
        os.environ["COHERLINT_CACHE_DIR"] = cache
        page = long_page(arguments.pages, arguments.words)
        print(json.dumps(asyncio.run(measure(page, arguments.edits))))


if __name__ == "__main__":
    main()
