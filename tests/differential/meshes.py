"""Closed meshes about the origin, as OBJ text."""

import math
from dataclasses import dataclass
from itertools import product

from .algebra import Vector, scale


@dataclass(frozen=True)
class Mesh:
    vertices: list[Vector]
    quads: list[tuple[int, ...]]  # anticlockwise seen from outside, counted from 0

    def text(self) -> str:
        lines = ["v " + " ".join(f"{x:.9f}" for x in vertex) for vertex in self.vertices]
        lines += ["f " + " ".join(str(corner + 1) for corner in quad) for quad in self.quads]
        return "\n".join(lines) + "\n"


def box(half: Vector, divisions: int) -> Mesh:
    """Each side is a grid of quads, which share their vertices."""
    numbers: dict[tuple[int, ...], int] = {}
    quads = []
    for axis, side, i, k in product(range(3), (0, divisions), range(divisions), range(divisions)):
        corners = [(side, i + di, k + dk) for di, dk in ((0, 0), (1, 0), (1, 1), (0, 1))]
        turned = [corner[3 - axis :] + corner[: 3 - axis] for corner in (corners if side else corners[::-1])]
        quads.append(tuple(numbers.setdefault(corner, len(numbers)) for corner in turned))
    vertices = [tuple(h * (2 * n / divisions - 1) for h, n in zip(half, corner, strict=True)) for corner in numbers]
    return Mesh(vertices, quads)


def ball(radius: float, divisions: int) -> Mesh:
    """A cube, blown up."""
    cube = box((1.0, 1.0, 1.0), divisions)
    return Mesh([scale(radius / math.hypot(*vertex), vertex) for vertex in cube.vertices], cube.quads)
