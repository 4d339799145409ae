"""How far FreeDyn's own result moves between two runs. Independent of plumbline's comparison, which it judges."""

import math
from pathlib import Path

from .algebra import Vector, scale

History = list[Vector]

# No scale is below this share of the model's largest of its kind, so that round-off in a body at rest is no movement.
# It is above plumbline's floor: a movement found here is one that plumbline must find too.
FLOOR = 1e-2
AT_REST = 1e-3
SAME_TIME = 1e-9


def read_result(path: Path, metre: float) -> tuple[list[float], list[History]]:
    """The times of an .srf or .vrf file, and the history of each body, in metres."""
    times: list[float] = []
    frames: list[list[Vector]] = []
    lines = path.read_text(encoding="latin-1").splitlines()
    for line in lines[lines.index("Data") + 2 :]:
        numbers = tuple(map(float, line.split()))
        if len(numbers) == 1:
            times.append(numbers[0])
            frames.append([])
        else:
            frames[-1].append(scale(1 / metre, numbers[:3]) + numbers[3:])
    return times, [list(history) for history in zip(*frames, strict=True)]


def movement(reference: Path, other: Path, metre: float) -> float | None:
    """The largest difference in a body's position, orientation or velocities, over that quantity's size in the
    reference. Takes the two .srf files. None if their frames are at different times."""
    times, states = read_result(reference, metre)
    other_times, other_states = read_result(other, metre)
    if len(times) != len(other_times) or any(abs(a - b) > SAME_TIME for a, b in zip(times, other_times)):
        return None
    velocities, other_velocities = (read_result(path.with_suffix(".vrf"), metre)[1] for path in (reference, other))
    return max(
        _scaled_difference(_poses(states), _poses(other_states)),
        _scaled_difference(_rates(velocities), _rates(other_velocities)),
    )


def _poses(states: list[History]) -> list[History]:
    """Each body's changes of position and orientation since the start. For a small turn |dA|/sqrt(2) is the angle;
    the bodies are about one metre long, so the two are of one kind."""
    return [
        [tuple(factor * (x - start) for x, start in zip(row[part], history[0][part])) for row in history]
        for history in states
        for part, factor in ((slice(0, 3), 1.0), (slice(3, 12), math.sqrt(0.5)))
    ]


def _rates(velocities: list[History]) -> list[History]:
    return [[row[part] for row in history] for history in velocities for part in (slice(0, 3), slice(3, 6))]


def _scaled_difference(reference: list[History], other: list[History]) -> float:
    sizes = [max(math.hypot(*vector) for vector in history) for history in reference]
    floor = max(FLOOR * max(sizes), AT_REST)
    return max(max(map(math.dist, a, b)) / max(size, floor) for a, b, size in zip(reference, other, sizes, strict=True))
