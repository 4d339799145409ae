"""A model while it is being drawn: what every part of the generator shares."""

import uuid
from dataclasses import dataclass
from random import Random

from .algebra import IDENTITY, ZERO, Frame, RowSpace, Vector, add, cross, random_vector, scale, subtract
from .fds import Block, Model, Value


@dataclass(frozen=True)
class Body:
    identifier: str
    centre: Vector
    axes: Frame


GROUND = Body("0", ZERO, IDENTITY)


@dataclass(frozen=True)
class Pair:
    """The two bodies of an element. Only the second may be the ground."""

    first: Body
    second: Body

    @property
    def grounded(self) -> bool:
        return self.second is GROUND

    @property
    def identifiers(self) -> str:
        return f"{self.first.identifier}, {self.second.identifier}"


class Draft:
    def __init__(self, name: str, seed: int) -> None:
        self.random = Random(seed)
        self.model = Model(name, newer_dialect=self.chance(0.5), line_end=self.random.choice(("\n", "\r\n")))
        self.end_time = self.random.choice((0.2, 0.25, 0.3, 0.4))
        self.starts_moving = self.chance(0.5)
        self.bodies: list[Body] = []
        # Names that an expression may refer to.
        self.measures: list[str] = []
        self.parameters: list[str] = []
        self.splines: list[str] = []
        self._rows = RowSpace()

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def number(self, low: float, high: float) -> float:
        return round(self.random.uniform(low, high), 4)

    def add(self, kind: str, subtype: str, stem: str, keys: dict[str, Value]) -> Block:
        """Adds a block under a new ID, and a new name that starts with the stem."""
        count = 1 + sum(block.kind == kind for block in self.model.blocks)
        identifier = uuid.UUID(int=self.random.getrandbits(128), version=4) if self.model.newer_dialect else count
        block = Block(kind, subtype, keys, str(identifier), f"{stem}_{count}")
        self.model.blocks.append(block)
        return block

    def blocks(self, kind: str, subtype: str | None = None) -> list[Block]:
        return [block for block in self.model.blocks if block.kind == kind and subtype in (None, block.subtype)]

    def pair(self) -> Pair:
        if len(self.bodies) == 1 or self.chance(0.4):
            return Pair(self.random.choice(self.bodies), GROUND)
        return Pair(*self.random.sample(self.bodies, 2))

    def point_on(self, body: Body) -> Vector:
        if body is GROUND:
            return random_vector(self.random, 1.5)
        return body.centre if self.chance(0.15) else add(body.centre, random_vector(self.random, 0.3))

    def lock(self, pair: Pair, force: Vector = ZERO, point: Vector = ZERO, torque: Vector = ZERO) -> bool:
        """Takes away the freedom that this reaction opposes. False if that freedom is all but gone already."""
        row: list[float] = []
        for body in self.bodies:
            sign = (body is pair.first) - (body is pair.second)
            row += scale(sign, force + add(torque, cross(subtract(point, body.centre), force)))
        return self._rows.extend(row)
