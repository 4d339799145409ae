"""python3 -m tools.schemas FOLDER reads the output of tables.c from standard input, and writes the schemas."""

import json
import sys
from pathlib import Path

from . import model, policy, summary

WIDEST_VALUE = 120


def laid_out(value: object, indent: str = "") -> str:
    """JSON in which whatever is short stands on one line, so that a changed key is one changed line."""
    line, inner = json.dumps(value), indent + "  "
    if len(line) > WIDEST_VALUE and isinstance(value, dict):
        entries = [f"{inner}{json.dumps(key)}: {laid_out(item, inner)}" for key, item in value.items()]
    elif len(line) > WIDEST_VALUE and isinstance(value, list):
        entries = [inner + laid_out(item, inner) for item in value]
    else:
        return line
    return line[0] + "\n" + ",\n".join(entries) + "\n" + indent + line[-1]


def main() -> None:
    tables = json.load(sys.stdin)
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for name, build in (("model", model.build), ("plumbline", policy.build), ("summary", summary.build)):
        (folder / f"{name}.schema.json").write_text(laid_out(build(tables)) + "\n")


main()
