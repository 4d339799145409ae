format: 1
model: forces
gravity: [{vector: [0, 0, -9.81], ramp: 0.5}, {vector: [1, 0, 0]}]
splines:
  curve: {x: [-4, -1, 0, 1, 4], y: [-30, -5, 0, 7, 20], type: zcc}
bodies:
  a: {mass: 1.5, inertia: [0.1, 0.2, 0.25], position: [0.3, 0.2, -0.1], orientation: [0.5, 0.1, -0.7, 0.5]}
  b: {mass: 2, inertia: [0.3, 0.15, 0.2], position: [1.1, -0.4, 0.3], orientation: [0.8, -0.4, 0.2, 0.4]}
  c: {mass: 0.7, inertia: [0.05, 0.06, 0.09], position: [-0.5, 0.6, 0.9]}
measures:
  x: {type: displacement, body1: a, body2: c, point1: [0.5, 0.1, 0.2], component: x, frame: b}
  u: {type: velocity, body1: b, body2: a, point1: [1, 0, 0], point2: [0, 0.3, 0], component: z, frame: a}
  l: {type: distance, body1: c, point1: [0, 0.6, 0.8]}
  dl: {type: distance_rate, body1: a, body2: b, point2: [1, -1, 0]}
  phi: {type: angle, body1: a, body2: b, vector: [1, 0.2, 0], plane: [[1, 0, 0.1], [0.1, 1, 0]]}
  dphi: {type: angular_rate, body1: c, body2: b}
  w: {type: angular_velocity, body1: a, body2: c, component: y, frame: b}
  own: {type: angular_velocity, body1: c, component: z, frame: c}
  tilt: {type: direction, body1: b, vector: [0, 0, 1], component: x}
forces:
  spring: {type: spring_damper, body1: a, body2: b, point1: [0, 0, 0], stiffness: 30, damping: 2, preload: 4}
  progressive: {type: spring_damper, body1: c, point2: [0, 0, 2], stiffness: curve, damping: curve}
  coil: {type: torsion_spring, body1: b, body2: c, stiffness: 5, damping: 0.4, angle: 0.3}
  mount: {type: bushing, body1: c, body2: a, location: [0, 0.3, 0.3], stiffness: [10, 20, 30], damping: 1,
          rot_stiffness: 4, rot_damping: [0.1, 0.2, 0.3], orientation: [0.8, 0, 0, 0.6]}
  thrust: {type: force, body1: a, vector: [1, 2, 3], frame: body, point: [0.4, 0.4, 0]}
  twist: {type: torque, body1: b, vector: [3, -1, 2]}
  sight: {type: expression_force, body1: a, body2: c, point2: [0, 1, 1], force: 3 * x * u + curve(l) + dl^2}
  push: {type: expression_force, body1: b, body2: a, point1: [1, 0, 0], direction: [1, 1, 0], frame: body,
         force: sin(t) * phi - 2 * w}
  brake: {type: expression_torque, body1: c, body2: b, axis: [0, 1, 1], frame: body, torque: dphi * tilt - own^3}
  floor: {type: impact, body1: a, body2: b, radius: 0.1, point2: [0, 0, -5], normal: [0, 0.1, 1], restitution: 0.5}
  knock: {type: impact, geometry: sphere_sphere, body1: a, body2: c, radius: 0.1, radius2: 0.2, restitution: 1}
  limit: {type: stop, measure: phi, min: -4, max: 4, restitution: 0}
outputs: {stroke: 1000 * x}
solver: {type: HHT, end_time: 1, step: 0.01}
