# A uniform rod on a hinge at its end, released level. Its parameters let the self-test change units and origin.
# Source: the exact period, 4 K(sin 45 degrees) sqrt(2 length / (3 g)) = 1.933334854 s.
model: rod_pendulum
gravity: [0, 0, =-g]
parameters: {g: 9.81, length: 1, mass: 1, duration: 4, interval: 0.002}
points:
  pivot: [0, 0, 0]
  centre: {from: pivot, offset: [=length / 2, 0, 0]}
frames:
  about_y: {z: [0, 1, 0]}
bodies:
  rod: {mass: =mass, inertia: [=0.01 * mass * length^2, =mass * length^2 / 12, =mass * length^2 / 12], position: centre}
joints:
  hinge: {type: revolute, body1: rod, location: pivot, orientation: about_y}
solver: {type: HHT, end_time: =duration, step: =interval}
checks:
  values:
    # At the bottom after a quarter and after seven quarters of a period, with m g length / 2 as kinetic energy.
    - {channel: rod.R_x, time: 0.483333714, value: 0, tolerance: 3.0e-4}
    - {channel: rod.R_x, time: 3.383335995, value: 0, tolerance: 3.0e-4}
    - {channel: rod.T, time: 3.383335995, value: 4.905, tolerance: 0.001}
