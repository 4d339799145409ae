# A shaft that is lifted at a speed of 0.1 and turned at 2 rad/s, with a welded weight at the radius 0.5, seen by every
# kind of measure and by a sensor. Beside it, a motor whose torque falls with its speed.
# Source: uniform motion on a helix; the motor's speed is 300 (1 - exp(-t / 3)).
format: 1
model: screw_motion
gravity: [0, 0, -9.81]
bodies:
  shaft: {mass: 1, inertia: [0.1, 0.1, 0.1], velocity: [0, 0, 0.1], angular_velocity: [0, 0, 2]}
  weight: {mass: 2, inertia: [0.01, 0.01, 0.01], position: [0.5, 0, 0], velocity: [0, 1, 0.1], angular_velocity: [0, 0, 2]}
  rotor: {mass: 1, inertia: [0.01, 0.01, 0.01], position: [2, 0, 0]}
joints:
  sleeve: {type: cylindrical, body1: shaft}
  weld: {type: fixed, body1: weight, body2: shaft, location: [0.5, 0, 0]}
  axle: {type: revolute, body1: rotor, location: [2, 0, 0]}
measures:
  vy: {type: velocity, body1: weight, component: y}
  reach: {type: distance, body1: weight}
  growth: {type: distance_rate, body1: weight}
  spin: {type: angular_rate, body1: shaft}
  north: {type: direction, body1: shaft, vector: [0, 1, 0], component: x}
  inward: {type: acceleration, body1: weight, component: x, frame: weight}
  e3: {type: euler_parameter, body1: shaft, index: 3}
  w: {type: angular_velocity, body1: rotor, component: z}
forces:
  motor: {type: expression_torque, body1: rotor, axis: [0, 0, 1], torque: 'max(0, 1 - w / 300)'}
sensors:
  probe: {body1: weight}
drivers:
  lift: {joint: sleeve, coordinate: dz, motion: 0.1 * t}
  turn: {joint: sleeve, coordinate: az, rate: 2}
outputs: {sideways: vy, distance: reach, distance_rate: growth, turning: spin, compass: north, centripetal: inward,
          half_sine: e3}
solver: {type: HHT, end_time: 1, step: 0.001, output_step: 0.01}
checks:
  values:
    - {channel: sideways.value, time: 1, value: -0.4161468365, tolerance: 1.0e-05}
    - {channel: distance.value, time: 1, value: 0.5099019514, tolerance: 1.0e-08}
    - {channel: distance_rate.value, time: 1, value: 0.0196116135, tolerance: 1.0e-05}
    - {channel: turning.value, time: 1, value: 2.0000000000, tolerance: 1.0e-05}
    - {channel: compass.value, time: 1, value: 0.9092974268, tolerance: 1.0e-08}
    - {channel: centripetal.value, time: 1, value: -2.0000000000, tolerance: 1.0e-03}
    - {channel: half_sine.value, time: 1, value: 0.8414709848, tolerance: 1.0e-08}
    - {channel: probe.position_y, time: 1, value: 0.4546487134, tolerance: 1.0e-08}
    - {channel: probe.velocity_y, time: 1, value: 1.0000000000, tolerance: 1.0e-05}
    - {channel: probe.acceleration_x, time: 1, value: -2.0000000000, tolerance: 1.0e-03}
    - {channel: probe.specific_force_z, time: 1, value: 9.8100000000, tolerance: 1.0e-04}
    - {channel: probe.angular_velocity_z, time: 1, value: 2.0000000000, tolerance: 1.0e-05}
    - {channel: lift.force, time: 1, value: 29.4300000000, tolerance: 1.0e-04}
    - {channel: lift.work, time: 1, value: 2.9430000000, tolerance: 1.0e-04}
    - {channel: weld.force_x, time: 1, value: 1.6645873462, tolerance: 2.0e-03}
    - {channel: sleeve.torque_y, time: 1, value: 4.0824004665, tolerance: 2.0e-03}
    - {channel: rotor.omega_z, time: 1, value: 85.0406068279, tolerance: 1.0e-04}
