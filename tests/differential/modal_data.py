"""The .mtx file of a body that consists of mass points."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from .algebra import IDENTITY, Vector, add, cross, dot, scale

Field = list[Vector]  # a vector at each mass point
Row = Sequence[float]


@dataclass(frozen=True)
class Node:
    label: int
    position: Vector
    translations: list[Vector]  # by mode
    rotations: list[Vector]


@dataclass(frozen=True)
class ModalBody:
    """The origin is the centre of mass. The modes have unit mass, and no momentum."""

    masses: list[float]
    points: Field
    modes: list[Field]
    frequencies: list[float]  # in rad/s
    nodes: list[Node]

    def text(self) -> str:
        count = len(self.modes)
        pairs = [(first, second) for first in self.modes for second in self.modes]
        blocks = {
            "SELNOD": _labelled([(node.label, node.position) for node in self.nodes]),
            "SELMOD": _labelled([(7 + k, [omega / math.tau]) for k, omega in enumerate(self.frequencies)]),
            "INVAR1": _full([[sum(self.masses)]]),
            "INVAR2": _full([[0.0] * 3]),
            "INVAR3": _diagonal(3, count, [0.0]),
            "INVAR4": _diagonal(3, count, [0.0]),
            "INVAR5": _full([row for first in self.modes for row in self._crossed(first)]),
            "INVAR6": _diagonal(count, count, [1.0] * count),
            "INVAR7": _full([scale(-1.0, row) for row in self._twice_crossed(self.points, self.points)]),
            "INVAR8": _matrices([self._twice_crossed(self.points, mode) for mode in self.modes]),
            "INVAR9": _full([row for first, second in pairs for row in self._twice_crossed(first, second)]),
            "GENSTIFF": _diagonal(count, count, [omega**2 for omega in self.frequencies]),
            "T_MODE": _full([shape for node in self.nodes for shape in node.translations], by_columns=True),
            "R_MODE": _full([shape for node in self.nodes for shape in node.rotations], by_columns=True),
        }
        names = [f"{name:18}" for name in blocks]
        lines = ["ADAMSMAT2  MASS POINTS  KILOGRAM  METER  SECOND  NEWTON", str(len(blocks))]
        lines += ["".join(names[first : first + 4]) for first in range(0, len(names), 4)]
        return "\n".join(lines + [f"{name:10}{block}" for name, block in blocks.items()]) + "\n"

    def _sum(self, values: Iterable[float]) -> float:
        return math.fsum(mass * value for mass, value in zip(self.masses, values, strict=True))

    def _crossed(self, first: Field) -> list[Row]:
        """The sum of first x mode over the mass: three rows, and a column for each mode."""
        return [[self._sum(cross(a, b)[i] for a, b in zip(first, mode)) for mode in self.modes] for i in range(3)]

    def _twice_crossed(self, first: Field, second: Field) -> list[Vector]:
        """The rows of the matrix that takes e to the sum of first x (second x e) over the mass."""
        rows = []
        for i in range(3):
            x, y, z = (self._sum(cross(a, cross(b, e))[i] for a, b in zip(first, second)) for e in IDENTITY)
            rows.append((x, y, z))
        return rows


def orthonormalised(masses: list[float], fields: list[Field]) -> list[Field]:
    """Gram and Schmidt's process in the metric of the masses."""

    def inner(first: Field, second: Field) -> float:
        return math.fsum(mass * dot(a, b) for mass, a, b in zip(masses, first, second, strict=True))

    done: list[Field] = []
    for field in fields:
        rest = field
        for other in done:
            share = inner(rest, other)
            rest = [add(a, scale(-share, b)) for a, b in zip(rest, other, strict=True)]
        length = math.sqrt(inner(rest, rest))
        done.append([scale(1 / length, a) for a in rest])
    return done


def _reals(row: Row) -> str:
    return "".join(f"{value:22.14E}" for value in row)


def _full(rows: Sequence[Row], *, by_columns: bool = False) -> str:
    count, width = len(rows), len(rows[0])
    shape = f"CORDER  {width:5}{count:5}" if by_columns else f"RORDER  {count:5}{width:5}"
    return "\n".join([f"FULL    {shape}{count * width:5}   ( {width}E22.14 )", *map(_reals, rows)])


def _matrices(matrices: Sequence[list[Vector]]) -> str:
    """FreeDyn wants each row of nine on three lines."""
    header = f"FULL    RORDER  {len(matrices):5}{9:5}{9 * len(matrices):5}   ( 9E22.14 )"
    return "\n".join([header, *(_reals(row) for matrix in matrices for row in matrix)])


def _labelled(rows: Sequence[tuple[int, Row]]) -> str:
    count, width = len(rows), len(rows[0][1])
    header = f"FULL    RORDER  {count:5}{width + 1:5}{count * (width + 1):5}   ( 1I8, {width}E22.14 )"
    return "\n".join([header, *(f"{label:8}{_reals(row)}" for label, row in rows)])


def _diagonal(rows: int, columns: int, values: Row) -> str:
    header = f"SPARSE  {rows:5}{columns:5}{len(values):5}   ( 2I8, E22.14 )"
    return "\n".join([header, *(f"{k:8}{k:8}{_reals([value])}" for k, value in enumerate(values, 1))])
