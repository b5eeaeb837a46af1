"""Print a release's part of the changelog, if its tag agrees with the versions in the tree.

python scripts/release_notes.py v0.2.0
"""

import json
import re
import runpy
import sys
from pathlib import Path

PACKAGE, EXTENSION, CHANGELOG = "coherlint/__init__.py", "lsp/vscode/package.json", "CHANGELOG.md"


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    version = sys.argv[1].removeprefix("v")
    for name, own in (
        (PACKAGE, runpy.run_path(PACKAGE)["__version__"]),
        (EXTENSION, json.loads(Path(EXTENSION).read_bytes())["version"]),
    ):
        if own != version:
            sys.exit(f"{name} has version {own}, and the tag has {version}")
    changes = Path(CHANGELOG).read_text(encoding="utf-8")
    if not (notes := re.search(rf"(?ms)^## {re.escape(version)}\n(.*?)(?=^## |\Z)", changes)):
        sys.exit(f"{CHANGELOG} has no heading `## {version}`")
    print(notes[1].strip())


if __name__ == "__main__":
    main()
