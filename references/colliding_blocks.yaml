# A block of 2 kg at 3 m/s strikes one of 1 kg at rest, with a restitution of 0.5.
# Source: momentum and Newton's law of impact, which leave 1.5 and 3 m/s, and 2.25 J lost.
format: 1
model: colliding_blocks
parameters: {restitution: 0.5}
bodies:
  heavy: {mass: 2, inertia: [0.01, 0.01, 0.01], velocity: [3, 0, 0]}
  light: {mass: 1, inertia: [0.005, 0.005, 0.005], position: [1, 0, 0]}
forces:
  hit: {type: impact, geometry: sphere_sphere, body1: heavy, body2: light, radius: 0.1, radius2: 0.1,
        restitution: =restitution}
solver: {type: HHT, end_time: 1, step: 0.01}
checks:
  values:
    - {channel: heavy.Rdot_x, time: 1, value: 1.5, tolerance: 1.0e-9}
    - {channel: light.Rdot_x, time: 1, value: 3, tolerance: 1.0e-9}
    - {channel: light.R_x, time: 1, value: 3.2, tolerance: 1.0e-9}
    - {channel: hit.dissipated, time: 1, value: 2.25, tolerance: 1.0e-9}
