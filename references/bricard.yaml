# Bricard's mechanism: five bars along the edges of a cube and six hinges. Its 30 rows have rank 29, so it moves.
# Source: problem A04 of the IFToMM Library of Computational Benchmark Problems. The values at t = 0.5, 1, 1.5, 9 and
# 10 are the library's result by Tagliapietra, good to 4e-6; the others are from an integration in joint coordinates.
model: bricard
gravity: [0, -9.81, 0]
parameters: {along: =1 / 600, across: =1.01 / 12}
points: {P0: [0, 0, 0], P1: [1, 0, 0], P2: [1, -1, 0], P3: [1, -1, 1], P4: [0, -1, 1], P5: [0, 0, 1]}
frames:
  about_x: {z: [1, 0, 0], x: [0, 1, 0]}
  about_y: {z: [0, 1, 0], x: [0, 0, 1]}
bodies:
  bar1: {mass: 1, inertia: [=along, =across, =across], position: [0.5, 0, 0]}
  bar2: {mass: 1, inertia: [=across, =along, =across], position: [1, -0.5, 0]}
  bar3: {mass: 1, inertia: [=across, =across, =along], position: [1, -1, 0.5]}
  bar4: {mass: 1, inertia: [=along, =across, =across], position: [0.5, -1, 1]}
  bar5: {mass: 1, inertia: [=across, =along, =across], position: [0, -0.5, 1]}
joints:
  hinge0: {type: revolute, body1: bar1, location: P0, orientation: about_y}
  hinge1: {type: revolute, body1: bar2, body2: bar1, location: P1}
  hinge2: {type: revolute, body1: bar3, body2: bar2, location: P2, orientation: about_x}
  hinge3: {type: revolute, body1: bar4, body2: bar3, location: P3, orientation: about_y}
  hinge4: {type: revolute, body1: bar5, body2: bar4, location: P4}
  hinge5: {type: revolute, body1: bar5, location: P5, orientation: about_x}
measures:
  corner_x: {type: displacement, body1: bar2, point1: P2, component: x}
  corner_y: {type: displacement, body1: bar2, point1: P2, component: y}
  corner_z: {type: displacement, body1: bar2, point1: P2, component: z}
outputs: {P2_x: corner_x, P2_y: corner_y, P2_z: corner_z}
solver: {type: HHT, alpha: -0.05, end_time: 10, step: 0.0025, output_step: 0.01}
checks:
  values:
    - {channel: P2_x.value, time: 0.5, value: 0.7747143, tolerance: 8.0e-5}
    - {channel: P2_y.value, time: 0.5, value: -0.9798136, tolerance: 8.0e-5}
    - {channel: P2_z.value, time: 0.5, value: -0.1999067, tolerance: 8.0e-5}
    - {channel: P2_x.value, time: 1, value: 0.2744808, tolerance: 8.0e-5}
    - {channel: P2_y.value, time: 1, value: -0.8867094, tolerance: 8.0e-5}
    - {channel: P2_z.value, time: 1, value: -0.4623263, tolerance: 8.0e-5}
    - {channel: P2_x.value, time: 1.5, value: -0.2790171, tolerance: 8.0e-5}
    - {channel: P2_y.value, time: 1.5, value: -0.8873629, tolerance: 8.0e-5}
    - {channel: P2_z.value, time: 1.5, value: -0.4610709, tolerance: 8.0e-5}
    - {channel: P2_x.value, time: 4, value: 0.2835510791, tolerance: 8.0e-5}
    - {channel: P2_y.value, time: 4, value: -0.8880228141, tolerance: 8.0e-5}
    - {channel: P2_z.value, time: 4, value: -0.4597993928, tolerance: 8.0e-5}
    - {channel: P2_x.value, time: 6, value: 0.2654007874, tolerance: 8.0e-5}
    - {channel: P2_y.value, time: 6, value: -0.8854255620, tolerance: 8.0e-5}
    - {channel: P2_z.value, time: 6, value: -0.4647812110, tolerance: 8.0e-5}
    - {channel: P2_x.value, time: 9, value: 0.2926093, tolerance: 8.0e-5}
    - {channel: P2_y.value, time: 9, value: -0.8893706, tolerance: 8.0e-5}
    - {channel: P2_z.value, time: 9, value: -0.4571861, tolerance: 8.0e-5}
    - {channel: P2_x.value, time: 10, value: 0.9997310, tolerance: 8.0e-5}
    - {channel: P2_y.value, time: 10, value: -1.0, tolerance: 8.0e-5}
    - {channel: P2_z.value, time: 10, value: -0.0002690, tolerance: 8.0e-5}
