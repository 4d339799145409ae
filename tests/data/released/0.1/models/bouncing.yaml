format: 1
model: bouncing
gravity: [0, 0, -9.81]
bodies:
  slider: {mass: 1, inertia: [1, 1, 1], velocity: [0, 0, -1]}
joints:
  guide: {type: prismatic, body1: slider}
forces:
  floor: {type: stop, joint: guide, coordinate: dz, min: -0.05, restitution: 0.5}
solver: {type: HHT, alpha: -0.1, end_time: 0.1, step: 0.005}
