# Four pinions of 20 teeth and radius 0.05 (J = 0.01), each with a torque of 3, drive wheels of 40 teeth (J = 0.08): a
# helical, an internal and a bevel pair, and a plain ratio.
# Source: the reduced inertia is 0.01 + 0.08 / 4, so a pinion accelerates at 100, which leaves a tangential force of 40.
# The radial and axial forces are 40 tan 20° / cos 15° and 40 tan 15°, and for the bevel pair 40 tan 20° times the
# cosine and the sine of atan(1/2).
format: 1
model: gear_pairs
frames:
  along_x: {z: [1, 0, 0]}
bodies:
  pinion1: {mass: 1, inertia: [0.01, 0.01, 0.01]}
  wheel1: {mass: 4, inertia: [0.08, 0.08, 0.08], position: [0.15, 0, 0]}
  pinion2: {mass: 1, inertia: [0.01, 0.01, 0.01], position: [0, 1, 0]}
  wheel2: {mass: 4, inertia: [0.08, 0.08, 0.08], position: [-0.05, 1, 0]}
  pinion3: {mass: 1, inertia: [0.01, 0.01, 0.01], position: [0, 2, 0.1]}
  wheel3: {mass: 4, inertia: [0.08, 0.08, 0.08], position: [0.05, 2, 0]}
  pinion4: {mass: 1, inertia: [0.01, 0.01, 0.01], position: [0, 3, 0]}
  wheel4: {mass: 4, inertia: [0.08, 0.08, 0.08], position: [0.15, 3, 0]}
joints:
  in1: {type: revolute, body1: pinion1}
  out1: {type: revolute, body1: wheel1, location: [0.15, 0, 0]}
  in2: {type: revolute, body1: pinion2, location: [0, 1, 0]}
  out2: {type: revolute, body1: wheel2, location: [-0.05, 1, 0]}
  in3: {type: revolute, body1: pinion3, location: [0, 2, 0.1]}
  out3: {type: revolute, body1: wheel3, location: [0.05, 2, 0], orientation: along_x}
  in4: {type: revolute, body1: pinion4, location: [0, 3, 0]}
  out4: {type: revolute, body1: wheel4, location: [0.15, 3, 0]}
forces:
  motor1: {type: torque, body1: pinion1, vector: [0, 0, 3]}
  motor2: {type: torque, body1: pinion2, vector: [0, 0, 3]}
  motor3: {type: torque, body1: pinion3, vector: [0, 0, 3]}
  motor4: {type: torque, body1: pinion4, vector: [0, 0, 3]}
gears:
  helical: {type: external, joint1: in1, joint2: out1, teeth1: 20, teeth2: 40, helix_angle: =pi / 12, module: 0.005}
  ring: {type: internal, joint1: in2, joint2: out2, teeth1: 20, teeth2: 40}
  corner: {type: bevel, joint1: in3, joint2: out3, teeth1: 20, teeth2: 40}
  plain: {type: ratio, body1: pinion4, body2: wheel4, axis1: [0, 0, 1], axis2: [0, 0, 1], multipliers: [20, -40]}
solver: {type: HHT, end_time: 0.5, step: 0.001, output_step: 0.01}
checks:
  values:
    - {channel: pinion1.omega_z, time: 0.5, value: 50.0000000000, tolerance: 1.0e-04}
    - {channel: wheel1.omega_z, time: 0.5, value: -25.0000000000, tolerance: 1.0e-04}
    - {channel: wheel2.omega_z, time: 0.5, value: 25.0000000000, tolerance: 1.0e-04}
    - {channel: wheel3.omega_x, time: 0.5, value: -25.0000000000, tolerance: 1.0e-04}
    - {channel: pinion4.omega_z, time: 0.5, value: 50.0000000000, tolerance: 1.0e-04}
    - {channel: wheel4.omega_z, time: 0.5, value: -25.0000000000, tolerance: 1.0e-04}
    - {channel: helical.Ft, time: 0.5, value: -40.0000000000, tolerance: 1.0e-04}
    - {channel: helical.Fr, time: 0.5, value: 15.0723885566, tolerance: 1.0e-04}
    - {channel: helical.Fa, time: 0.5, value: 10.7179676972, tolerance: 1.0e-04}
    - {channel: ring.Fr, time: 0.5, value: 14.5588093706, tolerance: 1.0e-04}
    - {channel: ring.Fc, time: 0.5, value: 42.5671108990, tolerance: 1.0e-04}
    - {channel: corner.Fr, time: 0.5, value: 13.0217949697, tolerance: 1.0e-04}
    - {channel: corner.Fa, time: 0.5, value: 6.5108974848, tolerance: 1.0e-04}
    - {channel: in1.force_y, time: 0.5, value: 40.0000000000, tolerance: 1.0e-04}
    - {channel: in3.force_z, time: 0.5, value: -6.5108974848, tolerance: 1.0e-04}
