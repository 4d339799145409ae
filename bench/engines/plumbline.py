"""Mechanisms as plumbline's YAML."""

from bench.engines.engine import Engine, Knob, Setting
from bench.mechanism import GROUND, Mechanism, Vector, quaternion
from bench.problems import Problem

STEPPED = ("rk4", "HHT", "symplectic_euler")
CONTROLLED = ("rk45", "dop853", "rk23", "adams_bdf", "radau", "bdf", "HHT")


def listed(vector: Vector) -> str:
    return str([float(x) for x in vector])


def name(body: int) -> str:
    return "ground" if body == GROUND else f"b{body}"


def model(mechanism: Mechanism, solver: str, pins_fix: str = "dx, dy") -> str:
    lines = ["format: 1", "model: bench", f"gravity: {listed(mechanism.gravity)}", f"solver: {{{solver}}}", "bodies:"]
    for i, body in enumerate(mechanism.bodies):
        lines.append(
            f"  b{i}: {{mass: {body.mass}, inertia: {listed(body.moments)}, position: {listed(body.centre)}, "
            f"orientation: {listed(quaternion(body.angle))}, velocity: {listed(body.velocity)}, "
            f"angular_velocity: {listed(body.spin)}}}"
        )
    lines.append("joints:")
    for i, body in enumerate(mechanism.bodies):
        kind = "revolute" if body.joint == "hinge" else "spherical"
        lines.append(
            f"  j{i}: {{type: {kind}, body1: b{i}, body2: {name(body.parent)}, location: {listed(body.pivot)}}}"
        )
    for i, pin in enumerate(mechanism.pins):
        bodies = f"body1: b{pin.first}, body2: b{pin.second}"
        lines.append(f"  p{i}: {{type: generic, fix: [{pins_fix}], {bodies}, location: {listed(pin.point)}}}")
    forces = [
        f"  s{i}: {{type: spring_damper, body1: b{spring.body}, point1: {listed(spring.point)}, "
        f"point2: {listed(spring.anchor)}, stiffness: {spring.stiffness}, length: {spring.length}}}"
        for i, spring in enumerate(mechanism.springs)
    ]
    if mechanism.torque:
        forces.append(f"  motor: {{type: torque, body1: b0, vector: [0, 0, {mechanism.torque}]}}")
    return "\n".join([*lines, *(["forces:", *forces] if forces else []), ""])


def write(problem: Problem, setting: Setting) -> str:
    if setting.knob == "step":
        keys = f"step: {setting.value}"
    elif setting.method == "HHT":
        keys = f"step: {problem.interval}, adaptive: true, eps: {setting.value}"
    else:
        keys = f"rtol: {setting.value}, atol: {setting.value * float(setting.options.get('atol/rtol', 1))}"
    if setting.method != "HHT" and "coordinates" in setting.options:
        keys += f", coordinates: {setting.options['coordinates']}"
    times = f"end_time: {problem.samples * problem.interval}, output_step: {problem.interval}"
    return model(problem.mechanism, f"type: {setting.method}, {times}, {keys}")


def options(_: Mechanism) -> dict[str, list[str]]:
    return {"atol/rtol": ["0.01", "100"], "coordinates": ["absolute"]}


KNOBS: dict[Knob, tuple[str, ...]] = {"tolerance": CONTROLLED, "step": STEPPED}
ENGINE = Engine("plumbline", "plumbline", "yaml", [(m, knob) for knob in KNOBS for m in KNOBS[knob]], options, write)
