# A spatial slider-crank under gravity: a hinge, a ball joint, a universal joint and a slide in one loop.
# Source: the IFToMM Library of Computational Benchmark Problems, with the crank's centre of mass half way along it.
# The values are from an integration in joint coordinates; the library's result by Gonzalez is within 5e-5 of them.
model: slider_crank
gravity: [0, 0, -9.81]
points: {A: [0, 0.1, 0.12], B: [0, 0.1, 0.2], C: [0.2, 0, 0]}
frames:
  about_x: {z: [1, 0, 0], x: [0, 1, 0]}
  rod_axes: {z: [5, 2, 4], x: [B, C]}
  cross: {z: [0, 1, 2], x: [1, 0, 0]} # x is the slider's pin, y the rod's
bodies:
  crank:
    mass: 0.12
    inertia: [1.0e-4, 1.0e-4, 1.0e-5]
    position: [0, 0.1, 0.16]
    velocity: [0, -0.24, 0]
    angular_velocity: [6, 0, 0]
  rod:
    mass: 0.5
    inertia: [4.0e-4, 4.0e-3, 4.0e-3]
    position: [0.1, 0.05, 0.1]
    orientation: rod_axes
    velocity: [0.12, -0.24, 0]
    angular_velocity: [1.92, -0.96, 0.48]
  slider: {mass: 2, inertia: [1.0e-4, 1.0e-4, 1.0e-4], position: C, velocity: [0.24, 0, 0]}
joints:
  hinge: {type: revolute, body1: crank, location: A, orientation: about_x}
  ball: {type: spherical, body1: rod, body2: crank, location: B}
  universal: {type: generic, fix: [dx, dy, dz, az], body1: slider, body2: rod, location: C, orientation: cross}
  slide: {type: prismatic, body1: slider, location: C, orientation: about_x}
measures:
  turn: {type: angle, body1: crank, orientation: about_x}
outputs: {angle: turn}
solver: {type: HHT, alpha: -0.05, end_time: 5, step: 0.0005, output_step: 0.01}
checks:
  values:
    - {channel: slider.R_x, time: 0.1, value: 0.2267871886, tolerance: 1.2e-4}
    - {channel: slider.R_x, time: 0.5, value: 0.1849526298, tolerance: 1.2e-4}
    - {channel: slider.R_x, time: 1, value: 0.2117216614, tolerance: 1.2e-4}
    - {channel: slider.R_x, time: 2, value: 0.2890851971, tolerance: 1.2e-4}
    - {channel: slider.R_x, time: 3, value: 0.2284848137, tolerance: 1.2e-4}
    - {channel: slider.R_x, time: 4, value: 0.1882304756, tolerance: 1.2e-4}
    - {channel: slider.R_x, time: 5, value: 0.2407195737, tolerance: 1.2e-4}
    - {channel: angle.value, time: 1, value: 10.91359073, tolerance: 0.003}
    - {channel: angle.value, time: 3, value: 32.00832776, tolerance: 0.003}
    - {channel: angle.value, time: 5, value: 54.33333217, tolerance: 0.003}
