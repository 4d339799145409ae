"""How time and memory grow with the bodies, the steps and the cores."""

import os
import re
from pathlib import Path

from bench.car import run_command, verify_command
from bench.engines import plumbline
from bench.machine import BenchError, Machine
from bench.problems import chain, four_bars
from bench.table import Row, Target, memory_row, time_row

ROUNDS = 2
TENFOLD = Target(13, 10, is_ceiling=True)
NO_MORE = Target(1.05, is_ceiling=True)  # the peak of one command varies by a few percent with the layout of its memory
BATCH_MODELS = 24


def write_chain(path: Path, links: int, end_time: float) -> Path:
    """Hinged links under HHT. The step is fixed, so that chains of all lengths take the same steps."""
    solver = f"type: HHT, end_time: {end_time}, step: 0.0005, output_step: 0.01"
    path.write_text(plumbline.model(chain(links, "hinge"), solver))
    return path


def fleet(car: str, count: int) -> str:
    """An .fds with `count` cars, which share the parameters and gravity."""
    block = re.compile(r"^(Body|Constraint|Measure|Force) (?!Gravity).*?^End\1\s*?\n", re.MULTILINE | re.DOTALL)
    parts = "".join(found[0] for found in block.finditer(car))
    stride = 1 + max(map(int, re.findall(r"ID = (\d+)", car)))

    def another(k: int) -> str:
        def shifted(line: re.Match[str]) -> str:
            return re.sub(r"\b[1-9]\d*", lambda number: str(int(number[0]) + k * stride), line[0])

        return re.sub(r"((?:Name|Label) = |MEAVAL\[)(\w+)", rf"\1\2_{k}", re.sub(r"IDs? = .*", shifted, parts))

    end = list(block.finditer(car))[-1].end()
    return car[:end] + "".join(map(another, range(1, count))) + car[end:]


def compare_sizes(machine: Machine, title: str, small: Path, large: Path) -> list[Row]:
    rows = []
    for name, command in (("run", run_command), ("verify", verify_command)):
        few, many = machine.least([command(machine, small), command(machine, large)], ROUNDS)
        rows.append(time_row(f"{title}: time of `{name}`", many.seconds, few.seconds, TENFOLD))
        rows.append(memory_row(f"{title}: memory of `{name}`", many.kilobytes, few.kilobytes, TENFOLD))
    return rows


def more_links(machine: Machine) -> list[Row]:
    small, large = (write_chain(machine.build / f"bench/chain-{links}.yaml", links, 0.25) for links in (100, 1000))
    return compare_sizes(machine, "1,000 links over 100", small, large)


def more_loops(machine: Machine) -> list[Row]:
    """Hinges close the loops, so each has three redundant rows, and `verify` tests the rank at every step."""
    small, large = (machine.build / f"bench/loops-{windows}.yaml" for windows in (50, 500))
    for path, windows in ((small, 50), (large, 500)):
        solver = "type: HHT, end_time: 0.1, step: 0.001, output_step: 0.01"
        path.write_text(plumbline.model(four_bars(windows), solver, "dx, dy, dz, ax, ay"))
    return compare_sizes(machine, "500 redundant loops over 50", small, large)


def more_cars(machine: Machine, car: Path) -> list[Row]:
    cars = machine.scratch / "cars.fds"
    cars.write_text(fleet(car.read_text(), 10))
    return compare_sizes(machine, "10 cars over 1", car, cars)


def more_steps(machine: Machine) -> list[Row]:
    models = [write_chain(machine.scratch / f"for-{seconds}.yaml", 10, seconds) for seconds in (1, 20)]
    rows = []
    for name, command in (("run", run_command), ("verify", verify_command)):
        few, many = machine.least([command(machine, model) for model in models], ROUNDS)
        rows.append(memory_row(f"20 times the steps: memory of `{name}`", many.kilobytes, few.kilobytes, NO_MORE))
    return rows


def more_cores(machine: Machine) -> list[Row]:
    """The only row that is timed on the clock, so it needs an idle machine."""
    if len(os.sched_getaffinity(0)) < 2:
        raise BenchError("the batch needs two cores")
    folder = machine.scratch / "batch"
    folder.mkdir()
    for i in range(BATCH_MODELS):
        write_chain(folder / f"chain-{i}.yaml", 2 + i, 1)
    commands = [verify_command(machine, folder, "-o", machine.scratch / "night", "-j", jobs) for jobs in "12"]
    one, two = machine.least(commands, ROUNDS)
    return [time_row("A batch: one core over two", one.elapsed, two.elapsed, Target(1.8))]
