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


def record_case(seed: int, cache: Path, time_limit: int, *, blocks: bool) -> Case:
    def between(reference: Model, other: Model) -> float | None:
        first, second = (record(model, cache, time_limit) for model in (reference, other))
        if first.failure or second.failure:
            return None
        return movement(first.folder / f"{reference.name}.srf", second.folder / f"{other.name}.srf", model.metre)

    model = generate(seed, blocks=blocks)
    changed, change = change_one_value(model)
    recording = record(model, cache, time_limit)
    moved = None
    if not recording.failure:
        moved = between(model, changed)
        if moved is None:  # without exact output the frames follow the steps, and these follow the change
            moved = between(
                *(with_setting(each, "Simulation", "isExactOutputTimeEnforced") for each in (model, changed))
            )
    return Case(model, recording, changed, change, moved)


def with_setting(model: Model, kind: str, key: str) -> Model:
    """A copy in which the Simulation or Solver block says yes to the key."""
    copy = deepcopy(model)
    for block in copy.blocks:
        if block.kind == kind:
            block.keys[key] = True
    return copy
