# Deep and soft, so that the random states of the tests keep rays in contact. The fading of the damping and the rise of
# the friction each hold for some of them.
format: 1
model: mesh_contacts
bodies:
  ball: {mass: 1, inertia: [0.1, 0.2, 0.25], position: [0.01, 0.02, 0], orientation: [0.8, 0.2, -0.4, 0.4]}
  table: {mass: 2, inertia: [0.3, 0.2, 0.4], position: [0.1, 0, -0.1], orientation: [0.5, 0.5, -0.5, 0.5]}
forces:
  first:
    {type: mesh_contact, body1: ball, body2: table, damping: 300, damping_expansion: 100, damping_depth: 0.3,
     friction: 0.4, slip_velocity: 1.2,
     surface1: {file: cube.obj, position: [0.02, 0, 0.01], youngs_modulus: 20, poisson_ratio: 0.3, layer: 0.01},
     surface2: {file: block.obj, position: [0.05, 0, 0], youngs_modulus: 50, layer: 0.02}}
  second:
    {type: mesh_contact, body1: table, body2: ball, base: surface2, damping: 200, friction: 0.2, form: legacy,
     surface1: {file: block.obj, orientation: [0.8, 0, 0.6, 0], youngs_modulus: 30, layer: 0.01},
     surface2: {file: cube.obj}}
  both:
    {type: mesh_contact, body1: ball, base: both, damping: 5, friction: 0.3, slip_velocity: 0.8, max_penetration: 0.9,
     surface1: {file: block.obj, position: [0.1, 0.1, 0.4], youngs_modulus: 0.1, layer: 0.01},
     surface2: {file: block.obj, orientation: [0.96, 0.28, 0, 0], youngs_modulus: 0.2, layer: 0.01}}
solver: {type: HHT, end_time: 1, step: 0.001}
