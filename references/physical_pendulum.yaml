# A bar on a hinge, released 8 degrees short of upright.
# Source: the exact solution in Jacobi's elliptic functions.
model: physical_pendulum
gravity: [0, -9.81, 0]
parameters: {arm: 0.5, start: 3}
frames:
  bar_axes: {z: [0, 0, 1], x: [=sin(start), =-cos(start), 0]}
bodies:
  bar: {mass: 2, inertia: [0.01, 0.17, 0.17], position: [=arm * sin(start), =-arm * cos(start), 0], orientation: bar_axes}
joints:
  hinge: {type: revolute, body1: bar}
measures:
  turn: {type: angle, body1: bar}
outputs:
  angle: start + turn # anticlockwise from hanging
# Near the top, numerical damping (of third order in the step) shifts the phase as much as the second-order error does.
# With little of it, the order shows at an affordable step.
solver: {type: HHT, alpha: -0.01, end_time: 10, step: 0.0005, output_step: 0.01}
checks:
  values:
    - {channel: angle.value, time: 0.5, value: 2.6548404228, tolerance: 1.0e-4}
    - {channel: angle.value, time: 1, value: 0.4206349066, tolerance: 1.0e-4}
    - {channel: angle.value, time: 2, value: -2.9870733199, tolerance: 1.0e-4}
    - {channel: angle.value, time: 10, value: -2.5465362431, tolerance: 1.0e-4}
    # The force of the hinge on the body is minus the multiplier.
    - {channel: hinge.dx.lambda, time: 1, value: 28.21095922, tolerance: 0.01}
    - {channel: hinge.dy.lambda, time: 1, value: -68.04281204, tolerance: 0.01}
    - {channel: hinge.dx.lambda, time: 10, value: 4.13959921, tolerance: 0.01}
    - {channel: hinge.dy.lambda, time: 10, value: -11.09370004, tolerance: 0.01}
