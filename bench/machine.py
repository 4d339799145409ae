"""Builds the programs that a row needs, and measures whole processes."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

Command = list[str | Path]


class BenchError(Exception):
    """A row could not be measured, or what it measured was not right."""


@dataclass(frozen=True)
class Usage:
    seconds: float  # of the processor, user and system
    elapsed: float
    kilobytes: float
    output: str
    code: int = 0


@dataclass(frozen=True)
class Machine:
    build: Path  # as make names it
    scratch: Path

    @property
    def plumbline(self) -> Path:
        return self.build.resolve() / "plumbline"

    def program(self, name: str) -> Path:
        target = self.build / "bench" / name
        if subprocess.run([os.environ.get("MAKE", "make"), "-s", str(target)], close_fds=False).returncode != 0:
            raise BenchError(f"{target} could not be built")
        return target.resolve()

    def measure(self, command: Command, codes: tuple[int, ...] = (0,)) -> Usage:
        record = self.scratch / "usage"
        metered = [self.build / "bench/meter", record, *command]
        done = subprocess.run(metered, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        if done.returncode not in codes:
            raise BenchError(f"{' '.join(map(str, command))} ended with {done.returncode}:\n{done.stdout[-2000:]}")
        seconds, elapsed, kilobytes = map(float, record.read_text().split())
        return Usage(seconds, elapsed, kilobytes, done.stdout, done.returncode)

    def least(self, commands: list[Command], rounds: int) -> list[Usage]:
        """The least that each command uses. They take turns, so that a busy spell hits them alike."""
        turns = [[self.measure(command) for command in commands] for _ in range(rounds)]
        return [
            Usage(min(u.seconds for u in us), min(u.elapsed for u in us), min(u.kilobytes for u in us), us[-1].output)
            for us in zip(*turns)
        ]
