# Two flexible beams (L = 1, m = 1, EI = 1000) are clamped at one end and loaded suddenly by their weight. One is damped
# and comes to rest; the other swings.
# Source: Euler and Bernoulli's theory. The tip sags by d = m g L^3 / (8 EI), and swings as d (1 - sum c_n cos w_n t) with
# w_n = b_n^2 sqrt(EI / (m L^3)), b_n = 1.875104, 4.694091, 7.854757, 10.995541 and c_n = 1.013388, -0.014300, 0.001069,
# -0.000199. At the last time it passes its mean, where the tolerance stands for 2e-4 of the first frequency.
format: 1
model: cantilever
parameters: {swinging: 0}
gravity: [0, 0, -9.81]
bodies:
  damped: {flex: {file: data/beam.mtx, damping: [5.7, 16.2, 33, 116, 211]}, position: [0.5, 0, 0]} # in proportion to K
  undamped: {flex: {file: data/beam.mtx, damping: =swinging}, position: [0.5, 1, 0]}
joints:
  clamp1: {type: fixed, body1: damped, node: 1}
  clamp2: {type: fixed, body1: undamped, node: 1}
measures:
  tip1: {type: flex_displacement, body1: damped, node: 2, component: z}
  tip2: {type: flex_displacement, body1: undamped, node: 2, component: z}
outputs: {sag: tip1, swing: tip2}
solver: {type: HHT, end_time: 0.127, step: 1.0e-4, output_step: 5.0e-4}
checks:
  values:
    - {channel: sag.value, time: 0.127, value: -1.22625e-3, tolerance: 2.0e-7}
    - {channel: clamp1.force_z, time: 0.127, value: 9.81, tolerance: 2.0e-3}
    - {channel: clamp1.torque_y, time: 0.127, value: -4.905, tolerance: 1.0e-3}
    - {channel: swing.value, time: 0.028, value: -2.482948e-3, tolerance: 3.5e-6}
    - {channel: swing.value, time: 0.127, value: -1.222028e-3, tolerance: 3.5e-6}
