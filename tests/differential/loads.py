"""Gravity, forces, torques and springs."""

from . import measures
from .algebra import Vector, random_direction, scale
from .draft import Draft, Pair
from .expressions import load_law
from .fds import Value

LINE_OF_SIGHT = "In-line-of-sight"


def add_gravity(draft: Draft) -> None:
    if draft.chance(0.8):
        vector = draft.random.choice(((0.0, 0.0, -9.81), (0.0, -9.81, 0.0), scale(5.0, random_direction(draft.random))))
        ramp = draft.number(0.05, 0.3) if draft.chance(0.35) else 0.0
        draft.add("Force", "Gravity", "gravity", {"GravityAccVector": vector, "ActivationTime": ramp})


def add_loads(draft: Draft) -> None:
    for _ in range(draft.random.randint(1, 5)):
        draft.random.choice((_add_force, _add_force, _add_torque, add_spring))(draft, draft.pair())


def _add_force(draft: Draft, pair: Pair) -> None:
    direction_type = draft.random.choice(("SpaceFixed", "BodyFixed", LINE_OF_SIGHT))
    points = (draft.point_on(pair.first), draft.point_on(pair.second))
    _force(draft, pair, points, direction_type, load_law(draft, 15.0))


def add_spring(draft: Draft, pair: Pair) -> None:
    points = (draft.point_on(pair.first), draft.point_on(pair.second))
    stretch = measures.translational(draft, pair, "disp", "XYZ", points, offset=True)
    rate = measures.translational(draft, pair, "vel", "XYZ", points, offset=True)
    tension = f"{draft.number(20.0, 300.0)}*MEAVAL[{stretch}] + {draft.number(0.0, 5.0)}*MEAVAL[{rate}]"
    # A positive force pulls two bodies together, but pushes a body away from the ground.
    _force(draft, pair, points, LINE_OF_SIGHT, f"-({tension})" if pair.grounded else tension)


def _force(draft: Draft, pair: Pair, points: tuple[Vector, Vector], direction_type: str, law: str) -> None:
    keys: dict[str, Value] = {
        "BodyIDs": pair.identifiers,
        "PointOfApplication_Body1": points[0],
        "PointOfApplication_Body2": points[1],
        "ForceDirectionType": direction_type,
    }
    if direction_type != LINE_OF_SIGHT:
        keys["ForceDirection"] = random_direction(draft.random)
    draft.add("Force", "GenericForce", "force", {**keys, "ForceExpression": law})


def _add_torque(draft: Draft, pair: Pair) -> None:
    keys: dict[str, Value] = {
        "BodyIDs": pair.identifiers,
        "AxisType": draft.random.choice(("SpaceFixed", "BodyFixed")),
        "Axis": random_direction(draft.random),
        "TorqueExpression": load_law(draft, 2.0),
    }
    draft.add("Force", "GenericTorque", "torque", keys)
