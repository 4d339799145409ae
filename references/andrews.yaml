# Andrews' squeezing mechanism: seven bodies in three loops, driven by a torque against a stiff spring.
# Pins close the loops, so no row is redundant.
# Source: problem "andrews" of the Test Set for IVP Solvers (CWI and University of Bari), after Hairer and Wanner,
# Solving Ordinary Differential Equations II, section VII.7. The values are the Test Set's, with its names for angles.
model: andrews
parameters: # the bodies' angles at the start
  phi1: -0.0617138900142764
  phi2: -0.0617138900142764
  phi3: 0.4552798191630704
  phi4: 0.7100333697097284
  phi5: 0.4873649795438426
  phi6: 1.0078790543839353
  phi7: 1.2305474445498212
points:
  O: [0, 0, 0]
  A: [-0.06934, -0.00227, 0]
  B: [-0.03635, 0.03273, 0]
  C: [0.014, 0.072, 0]
  D: [-0.0104723938888146, 0.0253577885302753, 0]
  E: [-0.0209600223463543, 0.0012951691937067, 0]
  F: [0.0069866741154514, -0.0004317230645689, 0]
  G: [-0.0339972038858400, 0.0164619716749977, 0]
  H: [-0.0316331345074089, -0.0156188686683045, 0]
bodies: # named after their points; only the moment about z matters
  OF: {mass: 0.04325, inertia: [2.194e-6, 2.194e-6, 2.194e-6], position: [0.0009182485980308, -0.0000567407456291, 0]}
  FE: {mass: 0.00365, inertia: [4.410e-7, 4.410e-7, 4.410e-7], position: [-0.0044914333599331, 0.0002775362557943, 0]}
  BDE: {mass: 0.02373, inertia: [5.255e-6, 5.255e-6, 5.255e-6], position: [-0.0187421866703155, 0.0204851067890739, 0]}
  GE: {mass: 0.00706, inertia: [5.667e-7, 5.667e-7, 5.667e-7], position: [-0.0302229398301589, 0.0120711823566639, 0]}
  AG: {mass: 0.07050, inertia: [1.169e-5, 1.169e-5, 1.169e-5], position: [-0.0532368281557041, 0.0166318479666163, 0]}
  HE: {mass: 0.00706, inertia: [5.667e-7, 5.667e-7, 5.667e-7], position: [-0.0285432685367836, -0.0107222547072523, 0]}
  AH: {mass: 0.05498, inertia: [1.912e-5, 1.912e-5, 1.912e-5], position: [-0.0592624028017917, -0.0106006983327128, 0]}
joints:
  at_O: {type: revolute, body1: OF, location: O}
  at_F: {type: revolute, body1: FE, body2: OF, location: F}
  at_B: {type: revolute, body1: BDE, location: B}
  at_G: {type: revolute, body1: GE, body2: AG, location: G}
  at_A_upper: {type: revolute, body1: AG, location: A}
  at_H: {type: revolute, body1: HE, body2: AH, location: H}
  at_A_lower: {type: revolute, body1: AH, location: A}
  loop1: {type: generic, fix: [dx, dy], body1: FE, body2: BDE, location: E}
  loop2: {type: generic, fix: [dx, dy], body1: FE, body2: GE, location: E}
  loop3: {type: generic, fix: [dx, dy], body1: FE, body2: HE, location: E}
forces:
  motor: {type: torque, body1: OF, vector: [0, 0, 0.033]}
  spring: {type: spring_damper, body1: BDE, point1: D, point2: C, stiffness: 4530, length: 0.07785}
measures:
  turn1: {type: angle, body1: OF}
  turn2: {type: angle, body1: FE}
  turn3: {type: angle, body1: BDE}
  turn4: {type: angle, body1: GE}
  turn5: {type: angle, body1: AG}
  turn6: {type: angle, body1: HE}
  turn7: {type: angle, body1: AH}
outputs:
  beta: phi1 + turn1
  Theta: phi2 + turn2 - phi1 - turn1
  gamma: phi3 + turn3
  Phi: phi4 + turn4 - phi5 - turn5
  delta: phi5 + turn5
  Omega: phi6 + turn6 - phi7 - turn7
  epsilon: phi7 + turn7
solver: {type: HHT, alpha: -0.05, end_time: 0.03, step: 1.0e-5, output_step: 1.0e-4}
checks:
  values:
    # The first accelerations test masses, geometry and loads without any integration.
    - {channel: OF.omegadot_z, time: 0, value: 14222.44391995411, tolerance: 1.0e-5}
    - {channel: FE.omegadot_z, time: 0, value: 3555.61097998852, tolerance: 1.0e-5}
    - {channel: beta.value, time: 0.03, value: 15.81077119629904, tolerance: 2.5e-4}
    - {channel: Theta.value, time: 0.03, value: -15.75637105984298, tolerance: 2.5e-4}
    - {channel: gamma.value, time: 0.03, value: 0.04082224013073101, tolerance: 2.5e-4}
    - {channel: Phi.value, time: 0.03, value: -0.5347301163226948, tolerance: 2.5e-4}
    - {channel: delta.value, time: 0.03, value: 0.5244099658805304, tolerance: 2.5e-4}
    - {channel: Omega.value, time: 0.03, value: 0.5347301163226948, tolerance: 2.5e-4}
    - {channel: epsilon.value, time: 0.03, value: 1.048080741042263, tolerance: 2.5e-4}
    - {channel: OF.omega_z, time: 0.03, value: 1139.920302151208, tolerance: 0.1}
    # The force of FE on BDE is minus the multiplier.
    - {channel: loop1.dx.lambda, time: 0, value: -98.56687039624109, tolerance: 1.0e-7}
    - {channel: loop1.dy.lambda, time: 0, value: 6.122688344255663, tolerance: 1.0e-7}
