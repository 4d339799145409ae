"""What the search needs to know of an engine."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from bench.mechanism import Mechanism
from bench.problems import Problem

Knob = Literal["step", "tolerance"]


@dataclass(frozen=True)
class Setting:
    method: str
    knob: Knob
    value: float
    options: dict[str, str]  # only those that differ from the default

    def __str__(self) -> str:
        options = [f"{name} {value}" for name, value in self.options.items()]
        return ", ".join([self.method, f"{self.knob} {self.value:.2g}", *options])


@dataclass(frozen=True)
class Engine:
    name: str
    title: str
    extension: str
    methods: list[tuple[str, Knob]]  # the likely winners first, since the best so far cuts the search short
    options: Callable[[Mechanism], dict[str, list[str]]]  # the values to try beside each default
    write: Callable[[Problem, Setting], str]
