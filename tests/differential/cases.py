"""All that FreeDyn has to say about one seed."""

from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

from .fds import Model
from .generator import change_one_value, generate
from .movement import movement
from .recording import Recording, record


@dataclass(frozen=True)
class Case:
    model: Model
    recording: Recording
    changed: Model
    change: str
    movement: float | None  # of FreeDyn's result under that change; None if FreeDyn did not solve both


def record_case(seed: int, cache: Path, time_limit: int) -> Case:
    def between(reference: Model, other: Model) -> float | None:
        first, second = (record(model, cache, time_limit) for model in (reference, other))
        if first.failure or second.failure:
            return None
        return movement(first.folder / f"{reference.name}.srf", second.folder / f"{other.name}.srf", model.metre)

    model = generate(seed)
    changed, change = change_one_value(model)
    recording = record(model, cache, time_limit)
    moved = None
    if not recording.failure:
        moved = between(model, changed)
        if moved is None:  # without exact output the frames follow the steps, and these follow the change
            moved = between(_with_exact_output(model), _with_exact_output(changed))
    return Case(model, recording, changed, change, moved)


def _with_exact_output(model: Model) -> Model:
    exact = deepcopy(model)
    for block in exact.blocks:
        if block.kind == "Simulation":
            block.keys["isExactOutputTimeEnforced"] = True
    return exact
