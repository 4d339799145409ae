# A top that spins at 150 rad/s on a ball joint. Its axis falls from level to almost straight down and rises again.
# Source: the data and the Euler parameters are those of Exudyn's heavy top, after Terze, Mueller and Zlatar, Multibody
# System Dynamics 38 (2016). Positions and forces are from an integration of order 8 in joint coordinates.
model: heavy_top
gravity: [0, 0, -9.81]
bodies:
  top:
    mass: 15
    inertia: [0.234375, 0.46875, 0.234375]
    position: [0, 1, 0]
    velocity: [4.61538, 0, 0]
    angular_velocity: [0, 150, -4.61538]
joints:
  ball: {type: spherical, body1: top}
solver: {type: HHT, alpha: -0.05, end_time: 2, step: 0.0001, output_step: 0.002}
checks:
  values:
    # Published, to five digits.
    - {channel: top.theta0, time: 0.2, value: -0.70828, tolerance: 5.0e-4}
    - {channel: top.theta1, time: 0.2, value: 0.43878, tolerance: 5.0e-4}
    - {channel: top.theta2, time: 0.2, value: 0.54573, tolerance: 5.0e-4}
    - {channel: top.theta3, time: 0.2, value: 0.0894, tolerance: 5.0e-4}
    - {channel: top.theta0, time: 2, value: 0.12295, tolerance: 5.0e-4}
    - {channel: top.theta1, time: 2, value: -0.49108, tolerance: 5.0e-4}
    - {channel: top.theta2, time: 2, value: 0.35043, tolerance: 5.0e-4}
    - {channel: top.theta3, time: 2, value: -0.78799, tolerance: 5.0e-4}
    # Computed. The force of the joint on the body is minus the multiplier.
    - {channel: top.R_x, time: 0.5, value: -0.7024682971, tolerance: 3.0e-4}
    - {channel: top.R_y, time: 0.5, value: -0.0211651847, tolerance: 3.0e-4}
    - {channel: top.R_z, time: 0.5, value: -0.7114002577, tolerance: 3.0e-4}
    - {channel: top.R_x, time: 1, value: 0.1733439641, tolerance: 3.0e-4}
    - {channel: top.R_y, time: 1, value: 0.6400885921, tolerance: 3.0e-4}
    - {channel: top.R_z, time: 1, value: -0.7484907911, tolerance: 3.0e-4}
    - {channel: top.R_x, time: 2, value: -0.1504168227, tolerance: 3.0e-4}
    - {channel: top.R_y, time: 2, value: -0.7241655916, tolerance: 3.0e-4}
    - {channel: top.R_z, time: 2, value: -0.6730222696, tolerance: 3.0e-4}
    - {channel: ball.dx.lambda, time: 2, value: 260.73521, tolerance: 0.5}
    - {channel: ball.dy.lambda, time: 2, value: -613.61270, tolerance: 0.5}
    - {channel: ball.dz.lambda, time: 2, value: -309.71663, tolerance: 0.5}
