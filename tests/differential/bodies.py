"""Rigid bodies, and the generic joints between them."""

from .algebra import ZERO, Frame, Vector, add, random_frame, random_vector, scale
from .draft import GROUND, Body, Draft, Pair
from .fds import Value

FLAGS = ("dx", "dy", "dz", "ax", "ay", "az")
USUAL_JOINTS = ("dx dy dz ax ay", "dx dy dz ay az", "dx dy dz", "dx dy ax ay", "dx dy ax ay az", "dz ax ay")


def add_bodies(draft: Draft) -> None:
    for _ in range(draft.random.randint(1, 8)):
        draft.bodies.append(add_body(draft))


def add_body(draft: Draft, velocity: Vector | None = None) -> Body:
    """Later stages pick it for their elements only if the caller lists it in the draft."""
    centre, axes = random_vector(draft.random, 0.8), random_frame(draft.random)
    mass = draft.number(0.5, 5.0)
    a, b, c = edges = [draft.number(0.3, 0.9) for _ in range(3)]
    moving = draft.starts_moving and draft.chance(0.8)
    keys: dict[str, Value] = {
        "InitialVelocityVector": velocity or (random_vector(draft.random, 0.7) if moving else ZERO),
        "InitialOmegaVector": random_vector(draft.random, 2.0) if moving else ZERO,
        "RegardVelocityInertiaForcesInsideJacobian": draft.chance(0.5),
        "Mass": mass,
        "LocationCenterMass": centre,
        "Inertia": scale(mass / 12, (b * b + c * c, a * a + c * c, a * a + b * b)),
        "OrientationPAI": axes,
    }
    if draft.model.newer_dialect:
        keys["Geometry"] = "Box " + " ".join(f"{edge:.6f}" for edge in edges)
        keys["Geometry Position"] = centre
        keys["Geometry Orientation"] = axes
    block = draft.add("Body", "Rigid_EulerParameter_PAI", "body", keys)
    return Body(block.identifier, centre, axes)


def add_tree_joints(draft: Draft) -> None:
    """Hangs most bodies on the ground or on an earlier body."""
    for index, body in enumerate(draft.bodies):
        if draft.chance(0.85):
            parent = draft.random.choice([GROUND, *draft.bodies[:index]])
            add_joint(draft, Pair(parent, body) if parent is not GROUND and draft.chance(0.5) else Pair(body, parent))


def add_loop_joints(draft: Draft) -> None:
    if len(draft.bodies) > 1:
        for _ in range(draft.random.choice((0, 0, 1, 1, 2))):
            add_joint(draft, draft.pair())


def add_joint(draft: Draft, pair: Pair) -> None:
    """Any of the 64 joints, less the flags that would be redundant."""
    if draft.chance(0.4):
        wanted = draft.random.choice(USUAL_JOINTS).split()
    else:
        wanted = [flag for flag in FLAGS if draft.chance(0.5)]
    point, axes = draft.point_on(pair.first), random_frame(draft.random)
    if not pair.grounded:
        point = scale(0.5, add(point, pair.second.centre))
    keys: dict[str, Value] = {"BodyIDs": pair.identifiers}
    for flag, axis in zip(FLAGS, axes + axes, strict=True):
        force, torque = (axis, ZERO) if flag.startswith("d") else (ZERO, axis)
        keys[f"{flag}Fixed"] = flag in wanted and draft.lock(pair, force, point, torque)
    draft.add("Constraint", "Generic", "joint", {**keys, "Location": point, "ConstraintOrientation": axes})


def hold(draft: Draft, pair: Pair, flags: str, axes: Frame) -> None:
    """Locks these freedoms of the first body, which has no other joint, at its centre."""
    keys: dict[str, Value] = {"BodyIDs": pair.identifiers, **{f"{flag}Fixed": flag in flags.split() for flag in FLAGS}}
    draft.add("Constraint", "Generic", "joint", {**keys, "Location": pair.first.centre, "ConstraintOrientation": axes})
