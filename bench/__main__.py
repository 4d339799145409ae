"""Measures the chosen rows, prints them against their targets, and writes their tables and plot."""

import argparse
import os
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from bench import car, growth, race, table
from bench.machine import BenchError, Machine
from bench.problems import PROBLEMS
from bench.table import Row

PAGE = Path("docs/performance.md")
MEASURED_PART = re.compile(r"(?<=<!-- measured -->\n).*(?=<!-- end of measured -->)", re.DOTALL)


@dataclass
class Results:
    rows: list[Row] = field(default_factory=list)
    settings: list[list[str]] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    broken: bool = False
    script_falls_short: bool = False


def quoted_output(machine: Machine, results: Results, title: str, script: str) -> list[Row]:
    """For the benchmarks that word their own figures, and exit with 1 if they fall short."""
    usage = machine.measure([script], codes=(0, 1))
    results.script_falls_short |= usage.code == 1
    lines = "".join(f"\n    {line}" for line in usage.output.splitlines())
    results.remarks.append(f"{title} (`{script}`){' falls SHORT' * usage.code}:\n{lines}")
    return []


def benchmarks(machine: Machine, car_model: Path, results: Results) -> dict[str, Callable[[], list[Row]]]:
    """By name. Those that need the car have it in their name."""
    return {
        "car-freedyn": partial(car.against_freedyn, machine, car_model, results.remarks),
        "car-realtime": partial(car.real_time, machine, car_model),
        "car-verify": partial(car.verify_over_run, machine, car_model),
        **{f"race-{problem.name}": partial(race.race, machine, problem, results.settings) for problem in PROBLEMS},
        "growth-links": partial(growth.more_links, machine),
        "growth-loops": partial(growth.more_loops, machine),
        "growth-cars": partial(growth.more_cars, machine, car_model),
        "growth-steps": partial(growth.more_steps, machine),
        "batch": partial(growth.more_cores, machine),
        "night": partial(quoted_output, machine, results, "A night of many models", "bench/night"),
        "contact": partial(quoted_output, machine, results, "Contact of meshes", "bench/contact"),
    }


def is_chosen(name: str, words: list[str]) -> bool:
    return not words or any(f"-{word}-" in f"-{name}-" for word in words)


def measure(machine: Machine, car_model: Path | None, words: list[str]) -> Results:
    results = Results()
    known = benchmarks(machine, car_model or Path(), results)
    for word in words:
        if not any(is_chosen(name, [word]) for name in known):
            sys.exit(f'No benchmark has "{word}" in its name; they are {", ".join(known)}.')
    for name in (name for name in known if is_chosen(name, words)):
        if "car" in name and not car_model:
            results.missing.append(f"{name} is skipped: it needs freedyn2's car, as CAR=path/to/car_1.fds.")
            continue
        print(name, end=" ", file=sys.stderr, flush=True)
        start, first = time.monotonic(), len(results.rows)
        try:
            results.rows += known[name]()
        except BenchError as error:
            results.missing.append(f"{name} could not be measured: {error}")
            results.broken = True
        found = [table.figure(row.ratio) for row in results.rows[first:]]
        print(f"({time.monotonic() - start:.0f} s)", *found, file=sys.stderr)
    return results


def describe_machine(load: float) -> str:
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    cores = len(os.sched_getaffinity(0))
    return f"Measured on {cores} cores of {processor[1] if processor else os.uname().machine}, at a load of {load:.1f}."


def report(results: Results, load: float, picture: str = "") -> str:
    parts = [describe_machine(load), table.ratios(results.rows) if results.rows else "", picture]
    if results.settings:
        parts.append(table.markdown([race.SETTINGS_HEADING, *results.settings]))
    return "\n\n".join(part.rstrip() for part in [*parts, *results.remarks, *results.missing] if part) + "\n"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--car", type=Path, help="freedyn2's examples/scaling/car_1.fds")
    parser.add_argument("--renew", action="store_true", help=f"put the tables and the plot into {PAGE}")
    parser.add_argument("words", nargs="*", help="parts of the names of the benchmarks to run")
    arguments = parser.parse_args()
    if arguments.car and not arguments.car.is_file():
        sys.exit(f"{arguments.car}: no such file; CAR is the path of freedyn2's examples/scaling/car_1.fds.")
    if arguments.renew and (arguments.words or not arguments.car):
        sys.exit(f"{PAGE} shows every row of one run; give CAR and leave out ONLY.")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    load = os.getloadavg()[0]
    os.environ.update(
        OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", PLUMBLINE=str(arguments.build.resolve() / "plumbline")
    )
    with tempfile.TemporaryDirectory() as scratch:
        results = measure(
            Machine(arguments.build, Path(scratch)), arguments.car and arguments.car.resolve(), arguments.words
        )
    print(report(results, load))
    picture = arguments.build / "bench/performance.svg"
    text = report(results, load, f"![Each ratio against its target]({picture.name})" if results.rows else "")
    picture.with_suffix(".md").write_text(text)
    if results.rows:
        table.plot(results.rows, picture)
    if arguments.renew and not results.broken:
        PAGE.write_text(MEASURED_PART.sub(lambda _: f"\n{text}\n", PAGE.read_text()))
        shutil.copy(picture, PAGE.parent)
    return (
        2 if results.broken else int(results.script_falls_short or any(row.verdict == "SHORT" for row in results.rows))
    )


if __name__ == "__main__":
    sys.exit(main())
