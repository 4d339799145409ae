"""The problems on which the engines race, each with its measure of error and the error that it allows."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

from bench.mechanism import GROUND, ZERO, Body, Mechanism, Pin, Spring, Vector

GRAVITY = (0.0, -9.81, 0.0)

# For each sample and body: centre, quaternion, velocity and angular velocity, as in engines/engine.h.
Samples = list[list[Vector]]
CENTRE, QUATERNION, VELOCITY, SPIN = slice(0, 3), slice(3, 7), slice(7, 10), slice(10, 13)


@dataclass(frozen=True)
class Problem:
    name: str
    title: str
    mechanism: Mechanism
    samples: int
    interval: float
    error: Callable[[Samples], float]
    allowed: float
    unit: str


def angle_of(state: Vector) -> float:
    w, _, _, z = state[QUATERNION]
    return 2 * math.atan2(z, w)


def angle_between(a: float, b: float) -> float:
    return abs(math.remainder(a - b, math.tau))


def chain(links: int, joint: Literal["hinge", "ball"]) -> Mechanism:
    """Boxes of 1 m and 1 kg in all, straight along (0.6, -0.8, 0). On balls they start turning about y as one body."""
    rate = 2.0 if joint == "ball" else 0.0
    moments = tuple(share / (12 * links**3) for share in (0.02, 1.01, 1.01))

    def along(count: float) -> Vector:
        return (0.6 * count / links, -0.8 * count / links, 0.0)

    def link(i: int) -> Body:
        centre = along(i + 0.5)
        velocity, spin = (0.0, 0.0, -rate * centre[0]), (0.0, rate, 0.0)
        return Body(1 / links, moments, centre, math.atan2(-0.8, 0.6), i - 1, along(i), joint, velocity, spin)

    return Mechanism(tuple(link(i) for i in range(links)), GRAVITY)


# The tip at t = 0.5, 1, 1.5 and 2, from an integration of order 8 in joint coordinates with a tolerance of 3e-14.
# fmt: off
TIPS: dict[tuple[Literal["hinge", "ball"], int], list[Vector]] = {
    ("hinge", 1): [(-0.18770442, -0.98222556, 0), (-0.51063581, -0.85979711, 0),
                   (0.47959195, -0.87749163, 0), (0.24368710, -0.96985390, 0)],
    ("hinge", 10): [(-0.20952186, -0.97377272, 0), (-0.54661943, -0.83554592, 0),
                    (0.46942598, -0.87916959, 0), (0.34928458, -0.93089363, 0)],
    ("hinge", 100): [(-0.18750370, -0.97656588, 0), (-0.54448899, -0.83610624, 0),
                     (0.45025179, -0.88628070, 0), (0.35068139, -0.92941833, 0)],
    ("ball", 1): [(-0.21805435, -0.94312264, -0.25094220), (-0.44848412, -0.84484262, 0.29172408),
                  (0.50185498, -0.86451628, -0.02744397), (0.07300568, -0.92919039, -0.36231945)],
    ("ball", 10): [(-0.24459484, -0.92369432, -0.27536708), (-0.47754901, -0.82930510, 0.28585825),
                   (0.52017817, -0.84691707, -0.02468643), (0.13794045, -0.90539539, -0.39701644)],
    ("ball", 100): [(-0.22712783, -0.92524434, -0.28360495), (-0.47588003, -0.83047870, 0.28481692),
                    (0.50486087, -0.85481092, 0.00307768), (0.13860825, -0.90511389, -0.39552632)],
}
# fmt: on


def tip_error(tips: list[Vector], samples: Samples) -> float:
    def tip(bodies: list[Vector]) -> Vector:
        w, x, y, z = bodies[-1][QUATERNION]
        axis = (w * w + x * x - y * y - z * z, 2 * (x * y + w * z), 2 * (x * z - w * y))
        return tuple(c + a / (2 * len(bodies) * math.hypot(*axis)) for c, a in zip(bodies[-1][CENTRE], axis))

    return max(math.dist(tip(bodies), expected) for bodies, expected in zip(samples, tips, strict=True))


def four_bars(windows: int) -> Mechanism:
    """Problem A02 of the IFToMM library: upright cranks, and then the couplers between their tops, at 1 m/s."""
    bar = (0.001, 1 / 12, 1 / 12)
    cranks = [
        Body(1, bar, (x, 0.5, 0), math.pi / 2, GROUND, (x, 0, 0), velocity=(0.5, 0, 0), spin=(0, 0, -1))
        for x in range(windows + 1)
    ]
    couplers = [Body(1, bar, (x + 0.5, 1, 0), 0, x, (x, 1, 0), velocity=(1, 0, 0)) for x in range(windows)]
    pins = tuple(Pin(len(cranks) + x, x + 1, (x + 1, 1, 0)) for x in range(windows))
    return Mechanism((*cranks, *couplers), GRAVITY, pins)


def four_bar_error(samples: Samples) -> float:
    """The drift of the energy. A window that folds conserves it too, so the cranks must also stay parallel."""
    start_energy, parallel = 35.835, 0.1

    def energy(state: Vector) -> float:
        return math.hypot(*state[VELOCITY]) ** 2 / 2 + state[SPIN][2] ** 2 / 24 - GRAVITY[1] * state[CENTRE][1]

    def spread(cranks: list[Vector]) -> float:
        return max(angle_between(angle_of(a), angle_of(b)) for a in cranks for b in cranks)

    if any(spread(bodies[:3]) > parallel for bodies in samples):
        return math.inf
    return max(abs(sum(map(energy, bodies)) - start_energy) for bodies in samples)


def squeezer() -> Mechanism:
    """Problem "andrews" of the Test Set for IVP Solvers (CWI and University of Bari), with its names for points."""
    a, b, c = (-0.06934, -0.00227, 0), (-0.03635, 0.03273, 0), (0.014, 0.072, 0)
    d, e = (-0.0104723938888146, 0.0253577885302753, 0), (-0.0209600223463543, 0.0012951691937067, 0)
    f, g = (0.0069866741154514, -0.0004317230645689, 0), (-0.0339972038858400, 0.0164619716749977, 0)
    h = (-0.0316331345074089, -0.0156188686683045, 0)
    rows = [  # OF, FE, BDE, AG, GE, AH and HE
        (0.04325, 2.194e-6, 0.0009182485980308, -0.0000567407456291, -0.0617138900142764, GROUND, ZERO),
        (0.00365, 4.410e-7, -0.0044914333599331, 0.0002775362557943, -0.0617138900142764, 0, f),
        (0.02373, 5.255e-6, -0.0187421866703155, 0.0204851067890739, 0.4552798191630704, GROUND, b),
        (0.07050, 1.169e-5, -0.0532368281557041, 0.0166318479666163, 0.4873649795438426, GROUND, a),
        (0.00706, 5.667e-7, -0.0302229398301589, 0.0120711823566639, 0.7100333697097284, 3, g),
        (0.05498, 1.912e-5, -0.0592624028017917, -0.0106006983327128, 1.2305474445498212, GROUND, a),
        (0.00706, 5.667e-7, -0.0285432685367836, -0.0107222547072523, 1.0078790543839353, 5, h),
    ]
    bodies = tuple(Body(m, (j, j, j), (x, y, 0), angle, parent, pivot) for m, j, x, y, angle, parent, pivot in rows)
    pins = tuple(Pin(1, other, e) for other in (2, 4, 6))
    return Mechanism(bodies, pins=pins, springs=(Spring(2, d, c, 4530, 0.07785),), torque=0.033)


def squeezer_error(samples: Samples) -> float:
    """The largest error of the seven joint angles against the Test Set's values."""
    published = (15.810771196, -15.756371060, 0.040822240, 0.524409966, -0.534730116, 1.048080741, 0.534730116)
    angles = [angle_of(state) for state in samples[-1]] + [0.0]  # the last is the ground's
    return max(angle_between(angles[i] - angles[body.parent], published[i]) for i, body in enumerate(squeezer().bodies))


def chain_problem(joint: Literal["hinge", "ball"], links: int) -> Problem:
    title = f"{links} link{'s' * (links > 1)} on {joint}s" if links > 1 else f"1 link on a {joint}"
    error = partial(tip_error, TIPS[joint, links])
    return Problem(f"chain-{joint}-{links}", title, chain(links, joint), 4, 0.5, error, 1e-4, "m")


PROBLEMS = [
    *(chain_problem(joint, links) for joint, links in TIPS),
    Problem("four-bar", "Double four-bar", four_bars(2), 100, 0.1, four_bar_error, 0.1, "J"),
    Problem("squeezer", "Andrews' squeezer", squeezer(), 1, 0.03, squeezer_error, 1e-3, "rad"),
]
