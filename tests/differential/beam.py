"""Prints references/data/beam.mtx:  python3 -m tests.differential.beam

A free Euler-Bernoulli beam along x, of length 1, mass 1 and bending stiffness 1000, with a node at each end. Its five
modes bend it along z. They come from Ritz's method on the Legendre polynomials of degree 2 to 6, which unlike the
exact free modes can carry a moment at an end.
"""

import math

from .modal_data import ModalBody, Node

BENDING_STIFFNESS = 1000.0
HALF_WIDTH = 0.01  # of two rows of mass points, which give the beam an inertia about its own axis
DEGREES = range(2, 7)
GAUSS_POINTS = 8  # exact for products of two shapes

Polynomial = list[float]  # in u = 2 x, from the constant term on


def _legendre(degree: int) -> Polynomial:
    terms = [0.0] * (degree + 1)
    for k in range(degree // 2 + 1):
        terms[degree - 2 * k] = (-1) ** k * math.comb(degree, k) * math.comb(2 * degree - 2 * k, degree) / 2**degree
    return terms


def _value(polynomial: Polynomial, u: float, order: int = 0) -> float:
    return math.fsum(c * math.perm(k, order) * u ** (k - order) for k, c in enumerate(polynomial) if k >= order)


def _gauss_rule() -> list[tuple[float, float]]:
    """The points u, and their shares of the length."""
    polynomial, rule = _legendre(GAUSS_POINTS), []
    for i in range(GAUSS_POINTS):
        u = math.cos(math.pi * (i + 0.75) / (GAUSS_POINTS + 0.5))
        for _ in range(20):
            u -= _value(polynomial, u) / _value(polynomial, u, 1)
        rule.append((u, 1 / ((1 - u * u) * _value(polynomial, u, 1) ** 2)))
    return rule


RULE = _gauss_rule()


def _stiffness(first: Polynomial, second: Polynomial) -> float:
    return 16 * BENDING_STIFFNESS * math.fsum(share * _value(first, u, 2) * _value(second, u, 2) for u, share in RULE)


def _mode_shapes() -> list[Polynomial]:
    """Jacobi's rotations keep the shapes orthonormal, and remove the stiffness between them."""
    shapes = [[math.sqrt(2 * n + 1) * c for c in _legendre(n)] + [0.0] * (DEGREES[-1] - n) for n in DEGREES]
    for _ in range(10):
        for j in range(len(shapes)):
            for k in range(j):
                a, b = shapes[j], shapes[k]
                angle = math.atan(2 * _stiffness(a, b) / (_stiffness(a, a) - _stiffness(b, b))) / 2
                shapes[j] = [math.cos(angle) * x + math.sin(angle) * y for x, y in zip(a, b, strict=True)]
                shapes[k] = [math.cos(angle) * y - math.sin(angle) * x for x, y in zip(a, b, strict=True)]
    return sorted(shapes, key=lambda shape: _stiffness(shape, shape))


def beam() -> ModalBody:
    shapes = _mode_shapes()
    places = [(u, y, share / 2) for u, share in RULE for y in (-HALF_WIDTH, HALF_WIDTH)]
    nodes = [
        Node(
            label,
            (u / 2, 0.0, 0.0),
            [(0.0, 0.0, _value(shape, u)) for shape in shapes],
            [(0.0, -2 * _value(shape, u, 1), 0.0) for shape in shapes],
        )
        for label, u in ((1, -1.0), (2, 1.0))
    ]
    return ModalBody(
        [mass for _, _, mass in places],
        [(u / 2, y, 0.0) for u, y, _ in places],
        [[(0.0, 0.0, _value(shape, u)) for u, _, _ in places] for shape in shapes],
        [math.sqrt(_stiffness(shape, shape)) for shape in shapes],
        nodes,
    )


if __name__ == "__main__":
    print(beam().text(), end="")
