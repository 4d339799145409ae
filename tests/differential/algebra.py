"""Vectors and frames in three dimensions, and a running rank test."""

import math
from collections.abc import Sequence
from random import Random

Vector = tuple[float, ...]
Frame = tuple[Vector, Vector, Vector]  # the x, y and z axes, in global components

ZERO: Vector = (0.0, 0.0, 0.0)
IDENTITY: Frame = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))


def add(a: Vector, b: Vector) -> Vector:
    return tuple(x + y for x, y in zip(a, b, strict=True))


def subtract(a: Vector, b: Vector) -> Vector:
    return add(a, scale(-1.0, b))


def scale(factor: float, a: Vector) -> Vector:
    return tuple(factor * x for x in a)


def dot(a: Vector, b: Vector) -> float:
    return math.fsum(x * y for x, y in zip(a, b, strict=True))


def cross(a: Vector, b: Vector) -> Vector:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def unit(a: Vector) -> Vector:
    return scale(1.0 / math.hypot(*a), a)


def random_vector(random: Random, size: float) -> Vector:
    return tuple(round(random.uniform(-size, size), 3) for _ in range(3))


def random_direction(random: Random) -> Vector:
    return unit(tuple(random.gauss(0.0, 1.0) for _ in range(3)))


def random_frame(random: Random) -> Frame:
    """Mostly a uniformly random rotation; else global axes in some order, as people draw them."""
    if random.random() < 0.2:
        x, y = random.sample(IDENTITY, 2)
    else:
        x = random_direction(random)
        y = unit(cross(x, random_direction(random)))
    return (x, y, cross(x, y))


class RowSpace:
    """The span of the constraint rows so far. FreeDyn follows round-off where rows are redundant."""

    # A row nearer than this sine to the span would put the mechanism close to a singular position.
    MARGIN = 0.25

    def __init__(self) -> None:
        self._basis: list[Vector] = []

    def extend(self, row: Sequence[float]) -> bool:
        """Takes the row in if it is clearly independent (Gram-Schmidt), and says whether it was."""
        rest = unit(tuple(row))
        for known in self._basis:
            rest = subtract(rest, scale(dot(rest, known), known))
        if math.hypot(*rest) < self.MARGIN:
            return False
        self._basis.append(unit(rest))
        return True
