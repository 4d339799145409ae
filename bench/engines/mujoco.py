"""Mechanisms as MuJoCo's XML, with everything switched off that they do not need."""

from bench.engines.engine import Engine, Setting
from bench.mechanism import GROUND, Body, Mechanism, Vector, quaternion, words
from bench.problems import Problem

UNUSED = ("contact", "limit", "frictionloss", "actuation", "sensor", "damper", "island", "refsafe", "autoreset")
X, Y, Z = "1 0 0", "0 1 0", "0 0 1"


def joints(mechanism: Mechanism, body: Body, setting: Setting) -> tuple[str, Vector]:
    """The body's joints and their rates. RK4 keeps its order on three hinges, but not on a ball."""
    place, (x, y, z) = words(*body.local(body.pivot)), mechanism.joint_spin(body)
    if body.joint == "ball" and "ball" not in setting.options:
        return f'<joint type="ball" pos="{place}"/>', (x, y, z)
    axes, rates = ((Z,), (z,)) if body.joint == "hinge" else ((Z, Y, X), (z, y, x))
    return "".join(f'<joint axis="{axis}" pos="{place}"/>' for axis in axes), rates


def subtree(mechanism: Mechanism, parent: int, setting: Setting, rates: list[float]) -> str:
    """The children of a body. Their joints' rates are added to `rates`, in MuJoCo's order."""
    text = ""
    for i, body in enumerate(mechanism.bodies):
        if body.parent != parent:
            continue
        above = None if parent == GROUND else mechanism.bodies[parent]
        place, angle = (above.local(body.centre), body.angle - above.angle) if above else (body.centre, body.angle)
        joint, joint_rates = joints(mechanism, body, setting)
        rates += joint_rates
        text += f'<body name="b{i}" pos="{words(*place)}" quat="{words(*quaternion(angle))}">{joint}'
        text += f'<inertial pos="0 0 0" mass="{body.mass}" diaginertia="{words(*body.moments)}"/>'
        for k, spring in enumerate(mechanism.springs):
            text += f'<site name="end{k}" pos="{words(*body.local(spring.point))}"/>' if spring.body == i else ""
        text += f"\n{subtree(mechanism, i, setting, rates)}</body>"
    return text


def equalities(mechanism: Mechanism, setting: Setting) -> str:
    """MuJoCo's loops are soft. They are made as hard as it allows, and relax within a few steps."""
    relaxation = setting.value * float(setting.options.get("relaxation/step", 2))
    hardness = setting.options.get("impedance", "0.9999")
    return "".join(
        f'<connect body1="b{pin.first}" body2="b{pin.second}" solref="{relaxation} 1" '
        f'anchor="{words(*mechanism.bodies[pin.first].local(pin.point))}" solimp="{hardness} {hardness} 0.001"/>'
        for pin in mechanism.pins
    )


def write(problem: Problem, setting: Setting) -> str:
    mechanism, chosen = problem.mechanism, setting.options
    rates: list[float] = []
    bodies = subtree(mechanism, GROUND, setting, rates)
    anchors = "".join(f'<site name="anchor{k}" pos="{words(*s.anchor)}"/>' for k, s in enumerate(mechanism.springs))
    tendons = "".join(
        f'<spatial stiffness="{s.stiffness}" springlength="{s.length}"><site site="end{k}"/><site site="anchor{k}"/>'
        "</spatial>"
        for k, s in enumerate(mechanism.springs)
    )
    unused = [*UNUSED, *([] if mechanism.pins else ["constraint"]), *([] if mechanism.springs else ["spring"])]
    flags = " ".join(f'{flag}="disable"' for flag in unused)
    solver = " ".join(f'{key}="{chosen[key]}"' for key in ("solver", "jacobian", "iterations") if key in chosen)
    kilobytes = 32 + len(rates) ** 2 // (1 if setting.method == "implicit" else 8)  # that one has dense derivatives
    return f"""<mujoco>
<size memory="{kilobytes}K"/>
<option timestep="{setting.value}" integrator="{setting.method}" gravity="{words(*mechanism.gravity)}" {solver}>
<flag {flags} warmstart="{chosen.get("warmstart", "enable")}"/></option>
<worldbody>{anchors}{bodies}</worldbody>
<equality>{equalities(mechanism, setting)}</equality>
<tendon>{tendons}</tendon>
<custom><numeric name="torque" data="{mechanism.torque}"/></custom>
<keyframe><key qvel="{words(*rates)}"/></keyframe>
</mujoco>
"""


def options(mechanism: Mechanism) -> dict[str, list[str]]:
    loops = {
        "relaxation/step": ["0.5", "1", "4", "16", "64"],
        "impedance": ["0.999", "0.99", "0.9"],
        "solver": ["CG", "PGS"],
        "iterations": ["1", "3"],
        "warmstart": ["disable"],
        "jacobian": ["sparse"],
    }
    return {**(loops if mechanism.pins else {}), **({"ball": ["gimbal"]} if mechanism.has_balls else {})}


METHODS = ("RK4", "Euler", "implicitfast", "implicit", "discrete")
ENGINE = Engine("mujoco", "MuJoCo", "xml", [(method, "step") for method in METHODS], options, write)
