"""Runs `plumbline migrate` on a folder, and reads what it says of each model's `match`."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

USUAL_LIMIT = 1e-4
VERDICTS = ("error", "fail", "unproven", "waived", "skipped", "pass")  # the worst first


@dataclass(frozen=True)
class Match:
    verdict: str
    message: str
    limit: float = USUAL_LIMIT

    @property
    def passed(self) -> bool:
        return self.verdict == "pass"

    @property
    def widened(self) -> bool:
        return self.limit > USUAL_LIMIT


def migrate(program: Path, models: Path, output: Path, names: list[str], jobs: int) -> dict[str, Match]:
    """A Match for each of the names. The exit code is not used: it also covers checks other than `match`."""
    log, summary = output.with_suffix(".log"), output / "summary.json"
    command = [str(program.absolute()), "migrate", str(models), "-o", str(output), "--reading", "freedyn"]
    command += ["-j", str(jobs)]
    without_gnuplot = {**os.environ, "PATH": str(output)}  # plots would take most of the time
    with log.open("wb") as stream:
        subprocess.run(command, stdout=stream, stderr=subprocess.STDOUT, env=without_gnuplot, check=False)
    if not summary.is_file():
        raise OSError(f"migrate wrote no {summary}; see {log}")
    checks = {model["name"]: model["checks"] for model in json.loads(summary.read_bytes())["models"]}
    return {name: _match(checks.get(name, [])) for name in names}


def _match(checks: list[dict[str, Any]]) -> Match:
    matches = [check for check in checks if check["check"] == "match" and check["counts"]]
    if not matches:
        errors = [check["message"] for check in checks if check["verdict"] == "error"]
        return Match("error", "; ".join(errors) or "summary.json has no match for it")
    worst = min(matches, key=lambda check: VERDICTS.index(check["verdict"]))
    return Match(worst["verdict"], worst["message"], max(check.get("limit") or USUAL_LIMIT for check in matches))
