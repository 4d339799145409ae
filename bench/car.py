"""The rows of freedyn2's car: against FreeDyn, in real time, and under `verify`."""

import re
from pathlib import Path

from bench.machine import BenchError, Command, Machine
from bench.table import Row, Target, time_row

ROUNDS = 7
FREEDYN_ROUNDS = 2


def number_after(label: str, text: str) -> float:
    found = re.search(rf"{label} +([-+.e\d]+)", text, re.MULTILINE)
    if not found:
        raise BenchError(f'no number follows "{label}" in:\n{text}')
    return float(found[1])


def run_command(machine: Machine, model: Path, result: str = "run", *options: str) -> Command:
    return [machine.plumbline, "run", model, "-o", machine.scratch / f"{result}.srf", *options]


def verify_command(machine: Machine, model: Path, *options: str | Path) -> Command:
    return [machine.plumbline, "verify", model, "--quiet", *options]


def solve_with_freedyn(machine: Machine, link: Path) -> float:
    """FreeDyn's solve is timed on the clock. On a busy machine the processor time of its whole process is less."""
    usage = machine.measure(["tools/freedyn", link])
    return min(number_after("solved in", usage.output), usage.seconds)


def velocity_error(result: Path, reference: Path) -> float:
    """The largest difference of two .vrf files, over the largest number of a body in the second."""

    def bodies(path: Path) -> list[float]:
        lines = (line.split() for line in path.read_text().splitlines())
        return [float(word) for line in lines if len(line) == 6 and all("E" in word for word in line) for word in line]

    ours, exact = bodies(result), bodies(reference)
    return max(abs(a - b) for a, b in zip(ours, exact, strict=True)) / max(map(abs, exact))


def check_accuracy(machine: Machine, car: Path, link: Path, legacy_summary: str) -> str:
    """`legacy` must give FreeDyn's results, and `modern` must be no further from a refined run than FreeDyn is."""
    machine.measure([machine.plumbline, "compare", link.with_suffix(".srf"), machine.scratch / "legacy.srf"])
    corrections = int(number_after("corrector updates +=", link.with_suffix(".status").read_text()))
    if f" {corrections} corrections" not in legacy_summary:
        raise BenchError(f"FreeDyn takes {corrections} corrections, but legacy says: {legacy_summary}")
    machine.measure(run_command(machine, car, "refined", "--fixed-step", "--step", "1e-4"))
    ours, theirs = (
        velocity_error(result, machine.scratch / "refined.vrf")
        for result in (machine.scratch / "modern.vrf", link.with_suffix(".vrf"))
    )
    if not ours <= theirs:
        raise BenchError(f"modern is off by {ours:.2g}, which is more than FreeDyn's {theirs:.2g}")
    return (
        f"On the car, `legacy` matches FreeDyn's results and its {corrections} corrections. Against steps of 0.1 ms, "
        f"`modern`'s velocities are off by {ours:.1e} of the largest, and FreeDyn's by {theirs:.1e}."
    )


def against_freedyn(machine: Machine, car: Path, remarks: list[str]) -> list[Row]:
    link = machine.scratch / "freedyn.fds"  # FreeDyn writes beside its model
    link.symlink_to(car)
    machine.measure(["tools/freedyn", "--install"])
    commands: list[Command] = [
        run_command(machine, car, "modern"),
        run_command(machine, car, "legacy", "--profile", "legacy"),
        [machine.plumbline, "convert", car, "--force", "-o", machine.scratch / "converted.yaml"],
    ]
    turns = [(solve_with_freedyn(machine, link), machine.least(commands, ROUNDS // 2)) for _ in range(FREEDYN_ROUNDS)]
    freedyn = min(seconds for seconds, _ in turns)
    modern, legacy, convert = (min(usage.seconds for usage in usages) for usages in zip(*(ours for _, ours in turns)))
    remarks.append(check_accuracy(machine, car, link, turns[-1][1][1].output))
    return [
        time_row("Car: FreeDyn's solve over `run`, `modern`", freedyn, modern, Target(50, 100)),
        time_row("Car: FreeDyn's solve over `run`, `legacy`", freedyn, legacy, Target(15, 25)),
        time_row("Car: FreeDyn's solve over `convert`", freedyn, convert, Target(1000)),
    ]


def real_time(machine: Machine, car: Path) -> list[Row]:
    output = machine.measure([machine.program("realtime"), car]).output
    step, klu = number_after("^step", output), number_after("^klu", output)
    return [time_row("Car: real-time step over KLU's refactor and solve", step, klu, Target(3.5, 2, is_ceiling=True))]


def verify_over_run(machine: Machine, car: Path) -> list[Row]:
    noting = verify_command(machine, car, "-o", machine.scratch / "notes")
    run, verify, noted = machine.least([run_command(machine, car), verify_command(machine, car), noting], ROUNDS)
    return [
        time_row("Car: `verify` over `run`", verify.seconds, run.seconds, Target(3, 1.5, is_ceiling=True)),
        time_row("Car: the same with its note and plots", noted.seconds, run.seconds, None),
    ]
