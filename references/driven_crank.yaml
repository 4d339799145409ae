# A rod that a motor turns at 2 rad/s against gravity.
# Source: statics. At constant speed the motor carries the moment of the weight, m g (length / 2) cos 2t.
model: driven_crank
gravity: [0, -9.81, 0]
bodies:
  crank:
    mass: 1
    inertia: [0.01, =1 / 12, =1 / 12]
    position: [0.5, 0, 0]
    velocity: [0, 1, 0]
    angular_velocity: [0, 0, 2]
joints:
  hinge: {type: revolute, body1: crank}
measures:
  turn: {type: angle, body1: crank}
drivers:
  motor: {measure: turn, motion: 2 * t}
solver: {type: HHT, end_time: 4, step: 0.002, output_step: 0.01}
checks:
  values:
    # The motor's torque is minus the multiplier.
    - {channel: motor.lambda, time: 0, value: -4.9050000000, tolerance: 1.0e-4}
    - {channel: motor.lambda, time: 0.5, value: -2.6501828103, tolerance: 1.0e-4}
    - {channel: motor.lambda, time: 1, value: 2.0412002333, tolerance: 1.0e-4}
    - {channel: motor.lambda, time: 2, value: 3.2061219603, tolerance: 1.0e-4}
    - {channel: motor.lambda, time: 4, value: 0.7136776658, tolerance: 1.0e-4}
