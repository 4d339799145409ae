# A uniform rod on a hinge, released level, hits a stop at the bottom with a restitution of 0.5.
# Source: it arrives after a quarter of the exact period at sqrt(3 g / length), and keeps a quarter of its energy.
format: 1
model: stopped_pendulum
gravity: [0, 0, -9.81]
frames:
  about_y: {z: [0, 1, 0]}
bodies:
  rod: {mass: 1, inertia: [0.01, =1 / 12, =1 / 12], position: [0.5, 0, 0]}
joints:
  hinge: {type: revolute, body1: rod, orientation: about_y}
forces:
  limit: {type: stop, joint: hinge, coordinate: az, max: =pi / 2, restitution: 0.5}
solver: {type: HHT, end_time: 4, step: 0.001}
checks:
  values:
    - {channel: limit.impulse, time: 0.6, value: 2.7124712, tolerance: 1.0e-4}
    - {channel: limit.dissipated, time: 0.6, value: 3.67875, tolerance: 2.0e-4}
