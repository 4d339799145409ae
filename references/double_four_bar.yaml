# Three cranks and two couplers that pass ten times through a position in which all bars lie on one line.
# Pins close the loops, so no row is redundant elsewhere.
# Source: problem A02 of the IFToMM Library of Computational Benchmark Problems, with two windows. The values are
# exact: the cranks stay parallel, and move as a pendulum that goes over the top.
model: double_four_bar
gravity: [0, -9.81, 0]
frames:
  upright: {z: [0, 0, 1], x: [0, 1, 0]}
bodies:
  crank1: &crank
    mass: 1
    inertia: &bar [0.001, =1 / 12, =1 / 12]
    position: [0, 0.5, 0]
    orientation: upright
    velocity: [0.5, 0, 0]
    angular_velocity: [0, 0, -1]
  crank2: {<<: *crank, position: [1, 0.5, 0]}
  crank3: {<<: *crank, position: [2, 0.5, 0]}
  coupler1: {mass: 1, inertia: *bar, position: [0.5, 1, 0], velocity: [1, 0, 0]}
  coupler2: {mass: 1, inertia: *bar, position: [1.5, 1, 0], velocity: [1, 0, 0]}
joints:
  foot1: {type: revolute, body1: crank1, location: [0, 0, 0]}
  foot2: {type: revolute, body1: crank2, location: [1, 0, 0]}
  foot3: {type: revolute, body1: crank3, location: [2, 0, 0]}
  head1: {type: revolute, body1: coupler1, body2: crank1, location: [0, 1, 0]}
  head2: {type: revolute, body1: coupler2, body2: crank2, location: [1, 1, 0]}
  loop1: {type: generic, fix: [dx, dy], body1: coupler1, body2: crank2, location: [1, 1, 0]}
  loop2: {type: generic, fix: [dx, dy], body1: coupler2, body2: crank3, location: [2, 1, 0]}
measures:
  turn1: {type: angle, body1: crank1}
  turn2: {type: angle, body1: crank2}
  turn3: {type: angle, body1: crank3}
outputs: {angle1: -turn1, angle2: -turn2, angle3: -turn3} # clockwise from upright
solver: {type: HHT, alpha: -0.05, end_time: 10, step: 0.00125, output_step: 0.01}
checks:
  values:
    - {channel: angle1.value, time: 0.5, value: 0.7688186276, tolerance: 5.0e-4}
    - {channel: angle1.value, time: 1, value: 3.3378708031, tolerance: 5.0e-4}
    - {channel: angle1.value, time: 2, value: 6.3410333613, tolerance: 5.0e-4}
    - {channel: angle1.value, time: 5, value: 16.6543534867, tolerance: 5.0e-4}
    - {channel: angle1.value, time: 8, value: 25.3865121816, tolerance: 5.0e-4}
    # Energy is conserved on the branches where a window folds, too: only the three angles tell.
    - {channel: angle1.value, time: 10, value: 31.7505971870, tolerance: 5.0e-4}
    - {channel: angle2.value, time: 10, value: 31.7505971870, tolerance: 5.0e-4}
    - {channel: angle3.value, time: 10, value: 31.7505971870, tolerance: 5.0e-4}
