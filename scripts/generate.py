"""Write what is made from the code: the manual's list of rules, and the schema of the settings.

python scripts/generate.py
"""

import json
import re
import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from coherlint.project import settings
from coherlint.rules.registry import RULES
from coherlint.rules.rule import Rule

ROOT = Path(__file__).parents[1]
MANUAL, SCHEMA = ROOT / "docs/rules.md", ROOT / "coherlint.schema.json"
_GENERATED = re.compile(r"(?s)(<!-- scripts/generate\.py writes (\w+) -->\n).*?(<!-- end -->)")


def rule_table() -> Iterator[str]:
    yield "| Rule | Exact checks | What the model adds |\n| --- | --- | --- |"
    for name, rule in RULES.items():
        label = f"[`{name}`](#{name}){', off by default' * (not rule.default)}"
        yield f"| {label} | {rule.exactly} | {rule.by_model} |".replace("  ", " ")


def rule_section(rule: Rule) -> Iterator[str]:
    yield f"### {rule.name}\n"
    yield textwrap.fill(f"{rule.what} {rule.why}", 110, break_on_hyphens=False) + "\n"
    yield "````diff"
    for sign, text in ("-", rule.example), ("+", rule.fixed):
        for line in text.rstrip("\n").split("\n"):
            yield from (f"{sign} {row}".rstrip() for row in textwrap.wrap(line, 96) or [""])
    yield f"````\n\n{rule.advice}\n"


def manual() -> str:
    parts = {
        "table": "\n".join(rule_table()) + "\n",
        "rules": "\n".join(line for rule in RULES.values() for line in rule_section(rule)),
    }
    text = MANUAL.read_text(encoding="utf-8")
    return _GENERATED.sub(lambda found: f"{found[1]}\n{parts[found[2]]}\n{found[3]}", text)


def table_schema(keys: Iterable[str]) -> dict[str, Any]:
    properties = {}
    for key in keys:
        shape, description = settings.KEYS[key]
        own = properties[key] = {"description": description} | msgspec.json.schema(shape)
        if key in settings.CHOICES:
            own.get("items", own)["enum"] = list(settings.CHOICES[key])
    return {"type": "object", "additionalProperties": False, "properties": properties}


def schema() -> str:
    table = table_schema(settings.FILE_KEYS)
    own = table["properties"]
    own["version"]["const"] = settings.VERSION
    own["threads"] |= {"minimum": 1, "maximum": settings.MAX_THREADS}
    own["overrides"]["items"] = table_schema(settings.OVERRIDE_KEYS) | {"required": ["paths"]}
    head = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "coherlint's settings"}
    return json.dumps(head | table, indent=2) + "\n"


def generated() -> dict[Path, str]:
    return {MANUAL: manual(), SCHEMA: schema()}


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_bytes(text.encode())
