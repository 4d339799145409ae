format: 1
model: flexible
gravity: [0, 0, -9.81]
bodies:
  full:
    flex: {file: five_modes.mtx, damping: [0.05, 0.02]}
    position: [0.1, -0.4, 0.3]
    orientation: [0.8, -0.4, 0.2, 0.4]
  hub: {mass: 1, inertia: [0.1, 0.1, 0.15], position: [0, 0, 1]}
  plain: {flex: {file: five_modes.mtx, coupling: false, quadratic_inertia: false, skip_modes: 1}}
joints:
  weld: {type: fixed, body1: hub, body2: full, node: 101}
  clamp: {type: fixed, body1: plain, node: 102}
  chain: {type: fixed, body1: full, body2: plain, node: 101}
  on_frame: {type: spherical, body1: hub, body2: plain, location: [0.3, 0.2, 0.1]}
measures:
  tip: {type: flex_displacement, body1: full, node: 102, component: y}
  unturned: {type: flex_displacement, body1: full, shapes_file: five_modes_node102.txt, component: z, form: legacy}
forces:
  feedback: {type: expression_force, body1: hub, direction: [1, 0, 0], force: tip * unturned}
solver: {type: HHT, end_time: 1, step: 0.01}
