"""Mechanisms as the lines that simbody.cpp reads."""

from bench.engines.engine import Engine, Knob, Setting
from bench.mechanism import Mechanism, words
from bench.problems import Problem

WITH_EITHER_KNOB = ("Merson", "Feldberg", "RK3", "RK2", "Verlet")
KNOBS: tuple[Knob, ...] = ("tolerance", "step")
METHODS: list[tuple[str, Knob]] = [(method, knob) for method in WITH_EITHER_KNOB for knob in KNOBS]
METHODS += [("Adams", "tolerance"), ("BDF", "tolerance"), ("SemiExplicitEuler2", "tolerance")]


def write(problem: Problem, setting: Setting) -> str:
    mechanism = problem.mechanism
    # With its default tolerance for the constraints, Simbody folds the four-bar's windows.
    chosen = {
        "method": setting.method,
        setting.knob: setting.value,
        **({"constraints": 1e-10} if mechanism.pins else {}),
    }
    lines = [f"{key} {value}" for key, value in (chosen | setting.options).items()]
    for body in mechanism.bodies:
        numbers = words(body.mass, body.angle, *body.moments, *body.centre, *body.pivot, *mechanism.joint_spin(body))
        lines.append(f"body {body.joint} {body.parent + 1} {numbers}")
    lines += [f"loop {pin.first + 1} {pin.second + 1} {words(*pin.point)}" for pin in mechanism.pins]
    lines += [f"spring {s.body + 1} {words(s.stiffness, s.length, *s.point, *s.anchor)}" for s in mechanism.springs]
    if any(mechanism.gravity):
        lines.append(f"gravity {words(*mechanism.gravity)}")
    if mechanism.torque:
        lines.append(f"torque 0 0 {mechanism.torque}")
    return "\n".join([*lines, ""])


def options(mechanism: Mechanism) -> dict[str, list[str]]:
    loops = {"constraints": ["1e-8", "1e-6", "1e-4", "1e-2"], "pin": ["ball"]} if mechanism.pins else {}
    balls = {"ball": ["gimbal"], "constraints": ["1e-2"]} if mechanism.has_balls else {}
    return {**loops, **balls, "samples": ["unprojected", "stepped"], "norm": ["infinity"]}


ENGINE = Engine("simbody", "Simbody", "txt", METHODS, options, write)
