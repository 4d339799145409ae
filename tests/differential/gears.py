"""A train of gears on hinges of their own, driven by a torque and tied to the rest of the model by a spring."""

from itertools import pairwise

from . import bodies, loads
from .algebra import Frame, Vector, random_frame, scale
from .draft import GROUND, Body, Draft, Pair
from .expressions import load_law
from .fds import Value

# FreeDyn divides by the sum of an axis's components.
LEAST_SUM = 0.4


def add_gears(draft: Draft) -> None:
    wheels = [_add_wheel(draft) for _ in range(draft.random.choice((2, 2, 3)))]
    for (first, first_axis), (second, second_axis) in pairwise(wheels):
        teeth = (float(draft.random.randint(10, 40)), draft.random.choice((-1.0, 1.0)) * draft.random.randint(10, 40))
        keys: dict[str, Value] = {
            "BodyIDs": Pair(first, second).identifiers,
            "VectorBody1": first_axis,
            "VectorBody2": scale(draft.number(0.5, 2.0), second_axis) if draft.chance(0.15) else second_axis,
            "Multiplier": teeth,
            "LocationBody1": first.centre,
            "LocationBody2": second.centre,
        }
        draft.add("Constraint", "Gear", "gear", keys)
    driven, axis = wheels[0]
    keys = {"BodyIDs": Pair(driven, GROUND).identifiers, "AxisType": "SpaceFixed", "Axis": axis}
    draft.add("Force", "GenericTorque", "torque", {**keys, "TorqueExpression": load_law(draft, 5.0)})
    loads.add_spring(draft, Pair(wheels[-1][0], draft.random.choice(draft.bodies)))
    draft.model.features.add("gear")


def _add_wheel(draft: Draft) -> tuple[Body, Vector]:
    wheel, axes = bodies.add_body(draft), _hinge_axes(draft)
    bodies.hold(draft, Pair(wheel, GROUND), "dx dy dz ax ay", axes)
    return wheel, axes[2]


def _hinge_axes(draft: Draft) -> Frame:
    while True:
        axes = random_frame(draft.random)
        if abs(sum(axes[2])) >= LEAST_SUM:
            return axes
