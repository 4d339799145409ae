format: 1
model: gears
frames:
  along_x: {z: [1, 0, 0]}
bodies:
  carrier: {mass: 2, inertia: [0.3, 0.15, 0.2], position: [0.1, -0.4, 0.3], orientation: [0.8, -0.4, 0.2, 0.4]}
  sun: {mass: 1, inertia: [0.1, 0.1, 0.15], position: [0, 0, 1]}
  planet: {mass: 1, inertia: [0.1, 0.1, 0.15], position: [0.8, 0, 1]}
  crown: {mass: 1, inertia: [0.2, 0.15, 0.15], position: [0.5, 0, 0]}
joints:
  main: {type: revolute, body1: carrier}
  sun_axle: {type: revolute, body1: sun, body2: carrier, location: [0, 0, 1]}
  planet_axle: {type: revolute, body1: carrier, body2: planet, location: [0.8, 0, 1]}
  crown_axle: {type: revolute, body1: crown, body2: carrier, location: [0.5, 0, 0], orientation: along_x}
measures:
  felt: {type: acceleration, body1: planet, point1: [1, 0.2, 1], component: y, frame: planet, bias: [0, 0, 9.81]}
  e2: {type: euler_parameter, body1: carrier, index: 2}
  e0_rate: {type: euler_parameter, body1: crown, index: 0, rate: true}
forces:
  brake: {type: expression_torque, body1: sun, axis: [0, 0, 1], torque: e2 * e0_rate}
drivers:
  motor: {joint: main, coordinate: az, motion: sin(2 * t)}
gears:
  mesh: {type: external, joint1: sun_axle, joint2: planet_axle, teeth1: 20, teeth2: 20, helix_angle: 0.2}
  ring: {type: internal, joint1: planet_axle, joint2: main, teeth1: 20, teeth2: 60}
  corner: {type: bevel, joint1: sun_axle, joint2: crown_axle, teeth1: 20, teeth2: 40}
  belt: {type: ratio, body1: sun, body2: crown, carrier: carrier, axis1: [0, 0, 1], axis2: [2, 0, 0], multipliers: [1, -2]}
  old_belt: {type: ratio, body1: planet, body2: carrier, axis1: [0, 0.3, 1], axis2: [0, 0, 2], multipliers: [3, 5], form: legacy}
solver: {type: HHT, end_time: 1, step: 0.01}
