# A mass on a spring and a damper, driven close to resonance from rest: x'' + 5 x' + 1000 x = 10 sin 30 t.
# Source: the exact solution of that equation.
model: forced_oscillator
bodies:
  block: {mass: 1, inertia: [0.01, 0.01, 0.01]}
forces:
  spring: {type: spring_damper, body1: block, point2: [-1, 0, 0], stiffness: 1000, damping: 5}
  shaker: {type: expression_force, body1: block, direction: [1, 0, 0], force: 10 * sin(30 * t)}
solver: {type: HHT, end_time: 3, step: 0.001, output_step: 0.01}
checks:
  values:
    - {channel: block.R_x, time: 0.1, value: 0.0143068048, tolerance: 1.0e-4}
    - {channel: block.R_x, time: 0.5, value: 0.0422630523, tolerance: 1.0e-4}
    - {channel: block.R_x, time: 1, value: -0.0339801901, tolerance: 1.0e-4}
    - {channel: block.R_x, time: 2, value: 0.0348455485, tolerance: 1.0e-4}
    - {channel: block.R_x, time: 3, value: 0.0482076059, tolerance: 1.0e-4}
