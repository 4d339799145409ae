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
drivers:
  motor: {joint: main, coordinate: az, motion: sin(2 * t)}
gears:
  mesh: {type: external, joint1: sun_axle, joint2: planet_axle, teeth1: 20, teeth2: 20, helix_angle: 0.2}
  ring: {type: internal, joint1: planet_axle, joint2: main, teeth1: 20, teeth2: 60}
  corner: {type: bevel, joint1: sun_axle, joint2: crown_axle, teeth1: 20, teeth2: 40}
solver: {type: HHT, end_time: 1, step: 0.01}
