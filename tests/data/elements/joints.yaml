model: joints
gravity: [0, 0, -9.81]
bodies:
  a: {mass: 1.5, inertia: [0.1, 0.2, 0.25], position: [0.3, 0.2, -0.1], orientation: [0.5, 0.1, -0.7, 0.5]}
  b: {mass: 2, inertia: [0.3, 0.15, 0.2], position: [1.1, -0.4, 0.3], orientation: [0.8, -0.4, 0.2, 0.4]}
  c: {mass: 0.7, inertia: [0.05, 0.06, 0.09], position: [-0.5, 0.6, 0.9]}
joints:
  weld: {type: fixed, body1: a, body2: b, location: [0.7, 0, 0.2], orientation: [0.5, 0.5, 0.1, -0.7]}
  ball: {type: spherical, body1: c, location: [0, 0.5, 1]}
  hinge: {type: revolute, body1: c, body2: a, location: [-0.5, 0.6, 0.9]}
  sleeve: {type: cylindrical, body1: b, location: [1, 0, 0], orientation: [0.8, 0.6, 0, 0]}
  slide: {type: prismatic, body1: b, body2: c, location: [0.2, 0.1, 0.4]}
  cross: {type: generic, body1: a, fix: [dy, az], location: [0.1, 0.2, 0.3]}
measures:
  lift: {type: displacement, body1: a, body2: b, point1: [0.5, 0.1, 0.2], component: y, frame: b, offset: initial}
  span: {type: distance, body1: c, body2: b, point1: [0, 0.6, 0.8], offset: initial}
  turn: {type: angle, body1: b, body2: c, orientation: [0.8, 0, 0.6, 0]}
drivers:
  jack: {measure: lift, motion: 0.1 * sin(3 * t)}
  strut: {measure: span, motion: 0.2 * t^2, ramp: 0.5}
  motor: {measure: turn, motion: 2 * t + t^3}
solver: {type: HHT, end_time: 1, step: 0.01}
