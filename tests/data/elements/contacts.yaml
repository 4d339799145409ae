format: 1
model: contacts
splines:
  curve: {x: [-4, -1, 0, 1, 4], y: [-30, -5, 0, 7, 20], type: zcc}
bodies:
  a: {mass: 1.5, inertia: [0.1, 0.2, 0.25], position: [0.3, 0.2, -0.1], orientation: [0.5, 0.1, -0.7, 0.5]}
  b: {mass: 2, inertia: [0.3, 0.15, 0.2], position: [1.1, -0.4, 0.3], orientation: [0.8, -0.4, 0.2, 0.4]}
joints:
  free: {type: generic, fix: [], body1: a, body2: b}
measures:
  x: {type: displacement, body1: a, body2: b, component: x, frame: b}
  w: {type: angular_velocity, body1: a, component: y}
forces:
  table: {type: contact, body1: a, body2: b, point1: [0.4, 0.1, 0], normal: [0.2, 0.1, 1], radius: 0.7, stiffness: 9,
          damping: 2, friction: 0.3, static_friction: 0.5, stribeck_velocity: 1.5, slip_velocity: 0.4}
  balls: {type: contact, geometry: sphere_sphere, body1: b, body2: a, point2: [0.2, 0.3, 0], radius: 1, radius2: 0.9,
          stiffness: 7, exponent: 1.2, damping: 3, damping_depth: 0.8, friction: 0.4, friction_law: tanh,
          slip_velocity: 0.7}
  floor: {type: contact, body1: b, radius: 1, stiffness: 8, restitution: 0.4, impact_speed: 1, per_impact: true}
  limit: {type: stop, joint: free, coordinate: az, min: -0.02, max: 0.03, stiffness: 12, damping: 5}
  rope: {type: spring_damper, body1: a, body2: b, stiffness: 10, damping: 2, preload: 1, only: tension}
  pad: {type: spring_damper, body1: a, body2: b, stiffness: 10, damping: 2, length: 1.2, only: compression}
  clock: {type: torsion_spring, body1: a, body2: b, stiffness: curve, damping: curve, preload: 2, continuous: true}
  mount: {type: bushing, body1: b, body2: a, stiffness: 3, rot_stiffness: 2, preload: [1, 2, 3], rot_preload: [3, 1, 2]}
  cam: {type: curve_force, body1: a, body2: b, measure: x, curve: curve, scale: 0.5, argument_offset: 0.2}
  drag: {type: curve_torque, body1: a, axis: [0, 1, 1], measure: w, curve: curve, argument_scale: -2}
sensors:
  gyro: {body1: a, point: [1, 0, 0]}
solver: {type: HHT, end_time: 1, step: 0.01}
