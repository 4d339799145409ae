# A free rotor that spins at 100 rad/s about its axis of symmetry.
# Source: Euler's equations, by which its speed stays as it is.
model: fast_rotor
bodies:
  rotor: {mass: 2, inertia: [0.1, 0.1, 0.2], angular_velocity: [0, 0, 100]}
solver: {type: HHT, end_time: 1, step: 0.001}
checks:
  values:
    # After 100 rad the Euler parameters are (cos 50, 0, 0, sin 50).
    - {channel: rotor.omega_z, time: 1, value: 100, tolerance: 1.0e-9}
    - {channel: rotor.theta0, time: 1, value: 0.964966028492, tolerance: 1.0e-9}
    - {channel: rotor.theta3, time: 1, value: -0.262374853704, tolerance: 1.0e-9}
