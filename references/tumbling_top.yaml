# A free body with three different moments of inertia that tumbles.
# Source: Jacobi's exact solution of Euler's equations, with the orientation as an elliptic integral of the third kind.
model: tumbling_top
bodies:
  top: {mass: 1, inertia: [2, 3, 4], angular_velocity: [1, 2, 3]}
measures:
  along_x: {type: direction, body1: top, vector: [1, 0, 0], component: x}
  along_y: {type: direction, body1: top, vector: [0, 1, 0], component: x}
  along_z: {type: direction, body1: top, vector: [0, 0, 1], component: x}
outputs: {axis_x: along_x, axis_y: along_y, axis_z: along_z} # the body's x axis, in global components
solver: {type: HHT, alpha: -0.05, end_time: 10, step: 0.002, output_step: 0.01}
checks:
  values:
    - {channel: top.omega_body_x, time: 1, value: -1.8726659555, tolerance: 2.0e-4}
    - {channel: top.omega_body_y, time: 1, value: 0.8108614506, tolerance: 2.0e-4}
    - {channel: top.omega_body_z, time: 1, value: 3.2020991381, tolerance: 2.0e-4}
    - {channel: top.omega_body_x, time: 5, value: -1.7553106662, tolerance: 2.0e-4}
    - {channel: top.omega_body_y, time: 5, value: -1.1068781715, tolerance: 2.0e-4}
    - {channel: top.omega_body_z, time: 5, value: 3.1686839173, tolerance: 2.0e-4}
    - {channel: top.omega_body_x, time: 10, value: 1.9949228187, tolerance: 2.0e-4}
    - {channel: top.omega_body_y, time: 10, value: -0.1644503876, tolerance: 2.0e-4}
    - {channel: top.omega_body_z, time: 10, value: 3.2388051078, tolerance: 2.0e-4}
    - {channel: axis_x.value, time: 5, value: 0.3787962757, tolerance: 2.0e-4}
    - {channel: axis_y.value, time: 5, value: -0.9196047250, tolerance: 2.0e-4}
    - {channel: axis_z.value, time: 5, value: 0.1041178722, tolerance: 2.0e-4}
    - {channel: axis_x.value, time: 10, value: -0.5120432152, tolerance: 2.0e-4}
    - {channel: axis_y.value, time: 10, value: -0.5246190448, tolerance: 2.0e-4}
    - {channel: axis_z.value, time: 10, value: 0.6801371947, tolerance: 2.0e-4}
