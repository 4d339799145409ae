"""python3 -m tools.schemas FOLDER reads the output of tables.c from standard input, and writes the schemas."""

import json
import sys
from pathlib import Path

from . import model, summary


def main() -> None:
    tables = json.load(sys.stdin)
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for name, build in (("model", model.build), ("summary", summary.build)):
        (folder / f"{name}.schema.json").write_text(json.dumps(build(tables), indent=1) + "\n")


main()
