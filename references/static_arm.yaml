# A static sweep of an arm on a torsion spring, under its weight and a torque that grows with time.
# Source: the root of 20 phi + 9.81 cos phi = 30 t.
format: 1
model: static_arm
gravity: [0, -9.81, 0]
bodies:
  arm: {mass: 1, inertia: [0.1, 0.1, 0.1], position: [1, 0, 0]}
joints:
  pivot: {type: revolute, body1: arm}
forces:
  spring: {type: torsion_spring, body1: arm, stiffness: 20}
  motor: {type: expression_torque, body1: arm, axis: [0, 0, 1], torque: 30 * t}
solver: {type: static, end_time: 1, step: 0.1}
checks:
  values:
    - {channel: spring.angle, time: 0.5, value: 0.2783839, tolerance: 1.0e-07}
    - {channel: pivot.force_y, time: 0.5, value: 9.81, tolerance: 1.0e-09}
