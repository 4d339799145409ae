# A block and a disc, each under a constant load and a restoring load from a table that is a straight line.
# Source: the linear oscillator. The block has x = 0.1 (1 - cos 5t), and the disc the angle 0.5 (1 - cos 4t).
format: 1
model: curve_oscillators
splines:
  line: {x: [-2, 0, 2], y: [-2, 0, 2]}
bodies:
  block: {mass: 2, inertia: [0.01, 0.01, 0.01]}
  disc: {mass: 1, inertia: [0.3, 0.3, 0.5], position: [0, 1, 0]}
joints:
  table: {type: generic, body1: block, fix: [dz, ax, ay]}
  pivot: {type: spherical, body1: disc, location: [0, 1, 0]}
measures:
  x: {type: displacement, body1: block, component: x}
  turn: {type: angle, body1: disc}
forces:
  push: {type: force, body1: block, vector: [5, 0, 0]}
  spring: {type: curve_force, body1: block, direction: [1, 0, 0], measure: x, curve: line, scale: -25, argument_scale: 2}
  twist: {type: torque, body1: disc, vector: [0, 0, 2]}
  coil: {type: curve_torque, body1: disc, axis: [0, 0, 1], measure: turn, curve: line, scale: -8, argument_offset: -0.25}
solver: {type: HHT, end_time: 1, step: 0.0005, output_step: 0.01}
checks:
  values:
    - {channel: block.R_x, time: 1, value: 0.0716337815, tolerance: 1.0e-06}
    - {channel: spring.force_x, time: 1, value: -3.5816890727, tolerance: 1.0e-04}
    - {channel: disc.yaw, time: 1, value: 0.8268218104, tolerance: 1.0e-05}
    - {channel: coil.measure, time: 0.5, value: 0.7080734183, tolerance: 1.0e-05}
    - {channel: coil.torque_body_z, time: 1, value: -4.6145744835, tolerance: 1.0e-04}
