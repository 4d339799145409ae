format: 1
model: flexible
gravity: [0, 0, -9.81]
bodies:
  beam: {flex: {file: data/five_modes.mtx, damping: [0.05, 0.02]}}
joints:
  clamp: {type: fixed, body1: beam, node: 101}
measures:
  tip: {type: flex_displacement, body1: beam, node: 102, component: z}
solver: {type: HHT, alpha: -0.1, end_time: 0.01, step: 0.0002}
