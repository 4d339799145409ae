# A pole that stands on a cart and starts 0.2 rad from upright. examples/balance.c pushes the cart to keep it up.
format: 1
model: balance
gravity: [0, 0, -9.81]
parameters: {tilt: 0.2}
inputs: {push: 0}
bodies:
  cart: {mass: 1, inertia: [0.01, 0.01, 0.01]}
  pole:
    mass: 0.2
    inertia: [=0.2 / 12, =0.2 / 12, 0.0001]
    position: [=0.5 * sin(tilt), 0, =0.5 * cos(tilt)]
    orientation: [=cos(tilt / 2), 0, =sin(tilt / 2), 0]
frames:
  hinge: {z: [0, 1, 0]}
joints:
  rail: {type: generic, body1: cart, fix: [dy, dz, ax, ay, az]}
  pivot: {type: revolute, body1: pole, body2: cart, orientation: hinge}
forces:
  motor: {type: expression_force, body1: cart, direction: [1, 0, 0], force: push}
solver: {type: HHT, end_time: 10, step: 0.001, output_step: 0.01, newton: fixed, newton_iterations: 2}
