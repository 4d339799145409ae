# The integrator takes more energy than the limit in plumbline.yaml allows, under a waiver.
model: damped
gravity: [0, 0, 0]
bodies:
  block: {mass: 1, inertia: [1, 1, 1], position: [1.1, 0, 0]}
forces:
  spring: {type: spring_damper, body1: block, point2: [0, 0, 0], stiffness: 4, length: 1}
solver: {type: HHT, alpha: -0.3, end_time: 1, step: 0.05}
