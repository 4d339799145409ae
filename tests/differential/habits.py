"""What users' files hold beyond a tidy model. Each stage reworks the finished blocks of some of the drafts."""

import re

from .algebra import IDENTITY, ZERO, Frame, Vector, add, scale
from .bodies import FLAGS
from .draft import Draft
from .fds import Block, Value

HINGE = {"dx", "dy", "dz", "ax", "ay"}
# Keys that a file may lack. Without the others FreeDyn refuses it, or the model would not start assembled.
OPTIONAL_KEYS = (
    "RegardVelocityInertiaForcesInsideJacobian",
    "ActivationTime",
    "InterpolationType",
    "OutputTimeBegin",
    "isExactOutputTimeEnforced",
    "SolverMinTimeStep",
    "SolverMaxTimeStep",
    "ModifyNewmark",
    "MaxNumOfTimeStepsUsingSameFactorizedJacobian",
    "UsePardisoScalingAndMatching",
    "DebugLevel",
)
LENGTH_KEYS = re.compile(r"Location|PointOf|MeasureLocation|InitialVelocityVector|GravityAccVector|Geometry Position")
MILLIMETRES = 1000.0


def hang_on_two_ball_joints(draft: Draft) -> None:
    """A hinge as a door has it: six rows, of which one is redundant. FreeDyn runs some of these, by round-off."""
    hinges = [joint for joint in _joints(draft) if _locked(joint) == HINGE]
    if hinges and draft.chance(0.3):
        hinge = draft.random.choice(hinges)
        hinge.keys |= {"axFixed": False, "ayFixed": False}
        axis = _frame(hinge.keys["ConstraintOrientation"])[2]
        other_end = add(_vector(hinge.keys["Location"]), scale(0.3, axis))
        draft.add("Constraint", "Generic", "joint", {**hinge.keys, "Location": other_end})
        draft.model.features.add("redundant row")


def insert_connector(draft: Draft) -> None:
    """Splits a joint in two, with a massless body between them, like the cross of a universal joint."""
    joints = [joint for joint in _joints(draft) if len(_locked(joint)) >= 3]
    if not joints or "redundant row" in draft.model.features or not draft.chance(0.15):
        return
    joint = draft.random.choice(joints)
    keys: dict[str, Value] = {
        "InitialVelocityVector": ZERO,
        "InitialOmegaVector": ZERO,
        "Mass": 0.0,
        "LocationCenterMass": joint.keys["Location"],
        "Inertia": ZERO,
        "OrientationPAI": IDENTITY,
    }
    connector = draft.add("Body", "Rigid_EulerParameter_PAI", "connector", keys).identifier
    first, second = str(joint.keys["BodyIDs"]).split(", ")
    other = draft.add("Constraint", "Generic", "joint", {**joint.keys, "BodyIDs": f"{connector}, {second}"})
    joint.keys["BodyIDs"] = f"{first}, {connector}"
    for flag in FLAGS:
        if not joint.keys[f"{flag}Fixed"]:
            draft.random.choice((joint, other)).keys[f"{flag}Fixed"] = True
    draft.model.features.add("massless connector")


def leave_out_keys(draft: Draft) -> None:
    if not draft.chance(0.25):
        return
    for block in draft.model.blocks:
        for key, value in list(block.keys.items()):
            if (key in OPTIONAL_KEYS or value is False) and draft.chance(0.5):
                del block.keys[key]
    draft.model.features.add("absent keys")


def overdo_damping(draft: Draft) -> None:
    if draft.chance(0.03):
        draft.blocks("Solver", "HHT")[0].keys["Alpha"] = draft.random.choice((-0.34, -0.35, -0.4))
        draft.model.features.add("Alpha below -1/3")


def use_millimetres(draft: Draft) -> None:
    """The same machine in millimetres, tonnes and seconds, in which forces are still newtons."""
    if not draft.chance(0.15):
        return
    lengths = {block.name for block in draft.blocks("Measure", "Translational")}

    def in_metres(reference: re.Match[str]) -> str:
        return f"(0.001*{reference[0]})" if reference[1] in lengths else reference[0]

    for block in draft.model.blocks:
        for key, value in block.keys.items():
            if LENGTH_KEYS.match(key) or key == "Inertia":
                block.keys[key] = scale(MILLIMETRES, _vector(value))
            elif key.strip() == "Mass" and isinstance(value, float):
                block.keys[key] = value / MILLIMETRES
            elif key.endswith("Expression"):
                law = re.sub(r"MEAVAL\[(\w+)\]", in_metres, str(value))
                holds_length = key == "TorqueExpression" or block.keys.get("Measure") in lengths
                block.keys[key] = f"{MILLIMETRES}*({law})" if holds_length else law
    draft.model.metre = MILLIMETRES
    draft.model.features.add("millimetres")


def _joints(draft: Draft) -> list[Block]:
    return [joint for joint in draft.blocks("Constraint", "Generic") if all(f"{f}Fixed" in joint.keys for f in FLAGS)]


def _locked(joint: Block) -> set[str]:
    return {flag for flag in FLAGS if joint.keys[f"{flag}Fixed"]}


def _vector(value: Value) -> Vector:
    assert isinstance(value, tuple)
    return tuple(x for x in value if isinstance(x, float))


def _frame(value: Value) -> Frame:
    assert isinstance(value, tuple)
    x, y, z = map(_vector, value)
    return (x, y, z)
