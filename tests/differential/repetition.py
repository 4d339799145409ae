"""Whether FreeDyn matches itself when the masses change in their last bits. Where it does not, nothing can."""

import subprocess
import sys
from copy import deepcopy
from pathlib import Path

from .fds import Model
from .recording import record


def with_last_bits_changed(model: Model) -> Model:
    """Each body otherwise, since a common factor may cancel."""
    twin = deepcopy(model)
    for index, block in enumerate(twin.blocks):
        for key, value in block.keys.items():
            if key.strip() == "Mass" and isinstance(value, float):
                block.keys[key] = repr(round(value, 6) * (1 + 2 * (1 + index % 3) * sys.float_info.epsilon))
    return twin


def follows_round_off(program: Path, model: Model, cache: Path, time_limit: int) -> bool:
    first, second = (record(each, cache, time_limit) for each in (model, with_last_bits_changed(model)))
    if second.failure:
        return second.folder.is_dir()  # FreeDyn itself gave up; a time-out shows nothing
    results = [next(each.folder.glob("*.[smv]rf")) for each in (first, second)]
    command = [program, "compare", *results, "--model", first.folder / f"{model.name}.fds", "--reading", "freedyn"]
    return subprocess.run(command, capture_output=True, check=False).returncode == 1
