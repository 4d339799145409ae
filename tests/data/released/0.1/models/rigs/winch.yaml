# Every section of a model but initial_state, which resumed.yaml has.
format: 1
model: winch
gravity: [{vector: [0, -9.81, 0], ramp: 0.05}]
parameters: {rate: 2, centres: =0.05 + 0.1}
inputs: {push: 0, trim: 0.5}
input_table: push.csv
points:
  axle: [=centres, 0, 0]
  hook: {from: axle, offset: [0.5, 0, 0]}
frames:
  upright: {origin: hook, z: [0, 1, 0]}
splines:
  rope: {type: akima, file: rope.txt}
bodies:
  pinion: {mass: 1, inertia: [0.01, 0.01, 0.01], shapes: [{type: cylinder, radius: 0.05, length: 0.02}]}
  wheel: {mass: 4, inertia: [0.08, 0.08, 0.08], position: axle}
  load: {mass: 2, inertia: [0.1, 0.1, 0.1], position: hook}
ground:
  shapes: [{type: box, size: [1, 0.01, 1], position: [0, -1, 0], color: '#808080'}]
joints:
  input: {type: revolute, body1: pinion}
  output: {type: revolute, body1: wheel, location: axle}
  guide: {type: prismatic, body1: load, location: hook, orientation: upright}
measures:
  drop: {type: displacement, body1: load, point1: hook, component: y}
forces:
  lift: {type: expression_force, body1: load, point1: hook, direction: [0, 1, 0], force: rope(drop) + push + trim}
sensors:
  gyro: {body1: wheel, point: axle}
drivers:
  motor: {joint: input, coordinate: az, motion: rate * t^2}
gears:
  stage: {type: external, joint1: input, joint2: output, teeth1: 20, teeth2: 40}
outputs:
  drop_mm: 1000 * drop
checks:
  mass: {total: 7, tolerance: 1.0e-9}
  values:
    - {name: half the speed of the pinion, channel: wheel.omega_z, time: 0.1, value: -0.2, tolerance: 1.0e-3}
  curves:
    - {channel: pinion.omega_z, file: speed.txt, x: 0, y: 1, tolerance: 1.0e-3}
solver: {type: HHT, alpha: -0.1, end_time: 0.1, step: 0.002, output_step: 0.01}
