# A free body that spins close to its unstable middle axis, and turns over near t = 4.5.
# Source: Jacobi's exact solution of Euler's equations, with the orientation as an elliptic integral of the third kind.
model: flipping_top
bodies:
  top: {mass: 1, inertia: [2, 3, 4], angular_velocity: [0.02, 5, 0.01]}
measures:
  along_x: {type: direction, body1: top, vector: [1, 0, 0], component: x}
  along_y: {type: direction, body1: top, vector: [0, 1, 0], component: x}
  along_z: {type: direction, body1: top, vector: [0, 0, 1], component: x}
outputs: {axis_x: along_x, axis_y: along_y, axis_z: along_z} # the body's x axis, in global components
solver: {type: HHT, alpha: -0.05, end_time: 10, step: 0.002, output_step: 0.01}
checks:
  values:
    - {channel: top.omega_body_x, time: 1, value: 0.0200713361, tolerance: 2.0e-4}
    - {channel: top.omega_body_y, time: 1, value: 4.9999996189, tolerance: 2.0e-4}
    - {channel: top.omega_body_z, time: 1, value: -0.0100712098, tolerance: 2.0e-4}
    - {channel: top.omega_body_x, time: 5, value: 3.1362245534, tolerance: 2.0e-4}
    - {channel: top.omega_body_y, time: 5, value: -3.4476070059, tolerance: 2.0e-4}
    - {channel: top.omega_body_z, time: 5, value: -2.2176231025, tolerance: 2.0e-4}
    - {channel: top.omega_body_x, time: 10, value: 0.0934211037, tolerance: 2.0e-4}
    - {channel: top.omega_body_y, time: 10, value: -4.9988895430, tolerance: 2.0e-4}
    - {channel: top.omega_body_z, time: 10, value: 0.0652974066, tolerance: 2.0e-4}
    - {channel: axis_x.value, time: 5, value: 0.3288522165, tolerance: 2.0e-4}
    - {channel: axis_y.value, time: 5, value: 0.4150242040, tolerance: 2.0e-4}
    - {channel: axis_z.value, time: 5, value: 0.8482989625, tolerance: 2.0e-4}
    - {channel: axis_x.value, time: 10, value: 0.0745977947, tolerance: 2.0e-4}
    - {channel: axis_y.value, time: 10, value: 0.0095981063, tolerance: 2.0e-4}
    - {channel: axis_z.value, time: 10, value: 0.9971675112, tolerance: 2.0e-4}
