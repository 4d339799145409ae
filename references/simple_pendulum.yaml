# A point mass on a massless rod of 1 m, released level with its hinge. The mass matrix is singular by itself.
# Source: problem A01 of the IFToMM Library of Computational Benchmark Problems (Gonzalez, Dopico, Lugris and
# Cuadrado, Multibody System Dynamics 16, 2006). The values are exact, from Jacobi's elliptic functions.
format: 1
model: simple_pendulum
gravity: [0, -9.81, 0]
parameters: {length: 1, start: =-pi / 2}
bodies:
  bob: {mass: 1, inertia: [0, 0, 0], position: [=length * sin(start), =-length * cos(start), 0]}
joints:
  hinge: {type: revolute, body1: bob}
measures:
  turn: {type: angle, body1: bob}
outputs:
  angle: start + turn # anticlockwise from hanging
solver: {type: HHT, alpha: -0.05, end_time: 10, step: 0.0005, output_step: 0.01}
checks:
  values:
    - {channel: angle.value, time: 0.5, value: -0.4017708498, tolerance: 1.0e-4}
    - {channel: angle.value, time: 1, value: 1.4050273115, tolerance: 1.0e-4}
    - {channel: angle.value, time: 2, value: -0.9166475897, tolerance: 1.0e-4}
    - {channel: angle.value, time: 10, value: -0.2786806736, tolerance: 1.0e-4}
    # The force of the hinge on the body is minus the multiplier.
    - {channel: hinge.dx.lambda, time: 1, value: 4.78969846, tolerance: 0.003}
    - {channel: hinge.dy.lambda, time: 1, value: -0.80133716, tolerance: 0.003}
    - {channel: hinge.dx.lambda, time: 10, value: -7.78348070, tolerance: 0.003}
    - {channel: hinge.dy.lambda, time: 10, value: -27.20294031, tolerance: 0.003}
