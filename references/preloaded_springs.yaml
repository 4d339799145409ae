# A slider on a preloaded spring and damper, a disc on a clock spring, and a block on a bushing.
# Source: the linear oscillator. The slider has x = 0.05 (1 - exp(-t) (cos wt + sin(wt) / w)) with w^2 = 99, the disc the
# angle 5 sin 10t, and the block z = 0.1 (1 - cos 5t).
format: 1
model: preloaded_springs
bodies:
  slider: {mass: 2, inertia: [0.01, 0.01, 0.01], position: [0, 0, 1]}
  disc: {mass: 1, inertia: [0.015, 0.015, 0.02], position: [1, 0, 0], angular_velocity: [0, 0, 50]}
  block: {mass: 2, inertia: [0.01, 0.01, 0.01], position: [2, 0, 0]}
joints:
  guide: {type: prismatic, body1: slider}
  axle: {type: revolute, body1: disc, location: [1, 0, 0]}
forces:
  coil: {type: spring_damper, body1: slider, stiffness: 200, damping: 4, preload: -10}
  clock: {type: torsion_spring, body1: disc, stiffness: 2, continuous: true}
  mount: {type: bushing, body1: block, stiffness: 50, rot_stiffness: 1, preload: [0, 0, 5]}
solver: {type: HHT, end_time: 0.5, step: 0.0002, output_step: 0.01}
checks:
  values:
    - {channel: coil.deformation, time: 0.5, value: 0.0450724666, tolerance: 1.0e-06}
    - {channel: coil.elastic_force, time: 0.5, value: -0.9855066762, tolerance: 2.0e-04}
    - {channel: coil.damping_force, time: 0.5, value: -1.1773935870, tolerance: 1.0e-04}
    - {channel: coil.potential, time: 0.5, value: -0.2475719415, tolerance: 1.0e-05}
    - {channel: coil.dissipated, time: 0.5, value: 0.1609309628, tolerance: 1.0e-05}
    - {channel: clock.angle, time: 0.15, value: 4.9874749330, tolerance: 1.0e-04}
    - {channel: clock.torque, time: 0.5, value: 9.5892427466, tolerance: 1.0e-04}
    - {channel: clock.potential, time: 0.15, value: 24.8749062075, tolerance: 1.0e-03}
    - {channel: block.R_z, time: 0.5, value: 0.1801143616, tolerance: 1.0e-06}
    - {channel: mount.force_z, time: 0.5, value: -4.0057180777, tolerance: 1.0e-04}
