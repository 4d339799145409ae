# It starts where an earlier run ended.
format: 1
model: resumed
gravity: [0, -9.81, 0]
bodies:
  stone: {mass: 1, inertia: [1, 1, 1]}
initial_state: {positions: earlier.srf, velocities: earlier.vrf}
solver: {type: HHT, alpha: -0.1, end_time: 0.1, step: 0.01, output_step: 0.05}
