# A ball that hits a soft wall, a ball that slides on a floor until it rolls, and a slider that meets a soft stop.
# Source: the first leaves at half its speed, by the definition of the restitution. Friction keeps the second one's
# angular momentum about the floor, so it ends at 5/7 of its speed. The stop is a linear spring for half a period.
format: 1
model: soft_contacts
gravity: [0, 0, -9.81]
bodies:
  thrown: {mass: 0.5, inertia: [0.0005, 0.0005, 0.0005], position: [0.07, 1, 1], velocity: [-2, 0, 0]}
  rolled: {mass: 1, inertia: [0.004, 0.004, 0.004], position: [0, 0, =0.1 - (9.81 / 1.0e+7)^(2 / 3)], velocity: [0.7, 0, 0]}
  slider: {mass: 1, inertia: [0.01, 0.01, 0.01], position: [0, 2, 0], velocity: [1, 0, 0]}
frames:
  along_x: {z: [1, 0, 0]}
joints:
  guide: {type: prismatic, body1: slider, location: [0, 2, 0], orientation: along_x}
forces:
  wall: {type: contact, body1: thrown, normal: [1, 0, 0], radius: 0.05, stiffness: 1.0e+6, restitution: 0.5, impact_speed: 2}
  floor: {type: contact, body1: rolled, radius: 0.1, stiffness: 1.0e+7, damping: 1.0e+4, friction: 0.3}
  buffer: {type: stop, joint: guide, coordinate: dz, max: 0.02, stiffness: 1.0e+4}
solver: {type: HHT, rho_inf: 0.9, end_time: 0.1, step: 0.00004, output_step: 0.002}
checks:
  values:
    - {channel: thrown.Rdot_x, time: 0.1, value: 1.0000000000, tolerance: 1.0e-03}
    - {channel: wall.dissipated, time: 0.1, value: 0.7500000000, tolerance: 1.0e-03}
    - {channel: rolled.Rdot_x, time: 0.1, value: 0.5000000000, tolerance: 5.0e-04}
    - {channel: floor.dissipated, time: 0.1, value: 0.0700000000, tolerance: 2.0e-04}
    - {channel: floor.normal_force, time: 0.1, value: 9.8100000000, tolerance: 1.0e-03}
    - {channel: buffer.normal_force, time: 0.03, value: 84.1470984808, tolerance: 1.0e-02}
    - {channel: slider.R_x, time: 0.1, value: -0.0285840735, tolerance: 1.0e-06}
