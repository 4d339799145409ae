"""One description of a mechanism, from which every engine's model is written. Points are global, at the start."""

import math
from dataclasses import dataclass
from typing import Literal

Vector = tuple[float, ...]
ZERO: Vector = (0.0, 0.0, 0.0)
GROUND = -1


def minus(a: Vector, b: Vector) -> Vector:
    return tuple(x - y for x, y in zip(a, b))


def turned(v: Vector, angle: float) -> Vector:
    """The vector turned about z."""
    c, s = math.cos(angle), math.sin(angle)
    return (c * v[0] - s * v[1], s * v[0] + c * v[1], v[2])


def quaternion(angle: float) -> Vector:
    return (math.cos(angle / 2), 0.0, 0.0, math.sin(angle / 2))


def words(*numbers: float) -> str:
    return " ".join(map(repr, numbers))


@dataclass(frozen=True)
class Body:
    """A body and the joint to its parent, which comes before it. Hinges turn about z, as do its axes by `angle`."""

    mass: float
    moments: Vector
    centre: Vector
    angle: float
    parent: int
    pivot: Vector
    joint: Literal["hinge", "ball"] = "hinge"
    velocity: Vector = ZERO
    spin: Vector = ZERO

    def local(self, point: Vector) -> Vector:
        return turned(minus(point, self.centre), -self.angle)


@dataclass(frozen=True)
class Pin:
    """Closes a loop in the plane."""

    first: int
    second: int
    point: Vector


@dataclass(frozen=True)
class Spring:
    body: int
    point: Vector
    anchor: Vector
    stiffness: float
    length: float


@dataclass(frozen=True)
class Mechanism:
    bodies: tuple[Body, ...]
    gravity: Vector = ZERO
    pins: tuple[Pin, ...] = ()
    springs: tuple[Spring, ...] = ()
    torque: float = 0.0  # about z, on the first body

    @property
    def has_balls(self) -> bool:
        return any(body.joint == "ball" for body in self.bodies)

    def joint_spin(self, body: Body) -> Vector:
        """The body's angular velocity against its parent, in its own axes."""
        return turned(minus(body.spin, ZERO if body.parent == GROUND else self.bodies[body.parent].spin), -body.angle)
