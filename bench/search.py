"""Finds the cheapest setting with which an engine meets a problem's error. The search is the same for every engine.

A method's step or tolerance is tightened along a ladder. A rung counts if it and the next two meet the error, so that
no lucky cancellation wins. Then the engine's options are changed one at a time on its best methods, while that helps.
"""

import math
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path

from bench.engines.engine import Engine, Knob, Setting
from bench.machine import BenchError, Machine
from bench.problems import Problem

RUNGS_IN_A_ROW = 3
STEPS_PER_SAMPLE = sorted({round(2 ** (k / 4)) for k in range(4 * 17)})
TOLERANCES = [10 ** (-k / 4) for k in range(1, 4 * 11)]
TRIAL_BUDGET = 0.002  # seconds for which a trial is repeated
FIRST_LIMIT = 15.0  # seconds that a run may take while no setting has met the error
CONTENDER = 1.5  # a setting within this factor of the best stays in the race, since a trial's time is rough
GAIN = 0.97  # an option is kept if it brings the time below this share
FINALISTS = 3
# Seconds after which no further method, or option, is begun. Only runs of tenths of a second use them up.
METHODS_BUDGET, TUNING_BUDGET = 20.0, 10.0
INTEGRATION_FAILED = 3  # the exit code in engines/main.c


@dataclass(frozen=True)
class Trial:
    setting: Setting
    seconds: float  # 0 if the integration failed, and infinite if it was cut short
    error: float


class Entrant:
    """One engine on one problem."""

    def __init__(self, machine: Machine, engine: Engine, problem: Problem) -> None:
        self.engine, self.problem = engine, problem
        self.program = machine.program(f"engines/{engine.name}")
        self.model: Path = machine.scratch / f"{problem.name}.{engine.extension}"
        self.tried: dict[str, Trial] = {}
        self.found: list[Trial] = []
        self.spent = 0.0

    def run(self, setting: Setting, budget: float, limit: float = 0) -> Trial:
        problem = self.problem
        self.model.write_text(self.engine.write(problem, setting))
        command = [self.program, self.model, problem.samples, problem.interval, budget, limit]
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True, cwd=self.model.parent)
        if done.returncode not in (0, INTEGRATION_FAILED, -signal.SIGPROF):
            raise BenchError(f"{self.engine.title} ended with {done.returncode} under {setting}: {done.stderr}")
        if done.returncode != 0:
            return Trial(setting, math.inf if done.returncode == -signal.SIGPROF else 0, math.inf)
        seconds, *lines = done.stdout.splitlines()
        states = [tuple(map(float, line.split())) for line in lines]
        count = len(problem.mechanism.bodies)
        if not all(abs(x) < 1e100 for state in states for x in state):
            return Trial(setting, float(seconds), math.inf)
        return Trial(
            setting, float(seconds), problem.error([states[i : i + count] for i in range(0, len(states), count)])
        )

    @property
    def best(self) -> float:
        return min((trial.seconds for trial in self.found), default=math.inf)

    def attempt(self, setting: Setting, patience: float) -> Trial:
        """A run is cut short after `patience` times the best so far."""
        key, limit = self.engine.write(self.problem, setting), min(FIRST_LIMIT, 0.01 + patience * self.best)
        if key not in self.tried or (self.tried[key].seconds == math.inf and patience > CONTENDER):
            self.tried[key] = self.run(setting, TRIAL_BUDGET, limit)
            self.spent += min(limit, self.tried[key].seconds)
        return self.tried[key]

    def climb(self, method: str, knob: Knob, options: dict[str, str]) -> float:
        """The time of the first rung that counts. Any three rungs in a row hold one of every third."""
        values = [self.problem.interval / n for n in STEPS_PER_SAMPLE] if knob == "step" else TOLERANCES

        def trial(rung: int, patience: float = CONTENDER) -> Trial:
            return self.attempt(Setting(method, knob, values[rung], options), patience)

        def counts(first: int) -> bool:
            return all(
                trial(first + i, CONTENDER * (1 + i)).error <= self.problem.allowed for i in range(RUNGS_IN_A_ROW)
            )

        too_slow = 0
        for rung in range(0, len(values) - RUNGS_IN_A_ROW, RUNGS_IN_A_ROW):
            if trial(rung).error <= self.problem.allowed:
                for first in filter(counts, range(max(0, rung - RUNGS_IN_A_ROW + 1), rung + 1)):
                    if trial(first) not in self.found:
                        self.found.append(trial(first))
                    return trial(first).seconds
            # A loose tolerance may be slow because it goes astray, so one slow rung does not end the climb.
            too_slow = too_slow + 1 if trial(rung).seconds > min(FIRST_LIMIT, CONTENDER * self.best) else 0
            if too_slow == (1 if knob == "step" else 2):
                break
        return math.inf

    def tune(self, method: str, knob: Knob, seconds: float) -> None:
        chosen: dict[str, str] = {}
        before = None
        while chosen != before:
            before = chosen
            for name, values in self.engine.options(self.problem.mechanism).items():
                for value in values:
                    if self.spent > TUNING_BUDGET:
                        return
                    changed = self.climb(method, knob, chosen | {name: value})
                    if changed < GAIN * seconds:
                        chosen, seconds = chosen | {name: value}, changed

    def search(self) -> list[Setting]:
        """The settings that may be the fastest; none if no setting meets the error."""
        times = {}
        for method in self.engine.methods:
            if not self.found or self.spent < METHODS_BUDGET:
                times[method] = self.climb(*method, {})
        best, self.spent = self.best, 0
        for method in sorted(times, key=lambda method: times[method])[:FINALISTS]:
            if times[method] <= CONTENDER * best:
                self.tune(*method, times[method])
        ranked = sorted(self.found, key=lambda trial: trial.seconds)[:FINALISTS]
        return [trial.setting for trial in ranked if trial.seconds <= CONTENDER * self.best]
