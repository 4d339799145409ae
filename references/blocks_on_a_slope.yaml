# Two tiles in mesh contact start down a slope of 3 in 4 at 0.5 m/s. With a friction of 0.5 one speeds up; with 1 the
# other stops. Source: Coulomb's law gives the acceleration g (sin - friction cos), which is +-1.962 m/s^2. At rest the
# smoothed law creeps, at slip_velocity (1 - sqrt(1 - tan / friction)) = 0.5 mm/s.
format: 1
model: blocks_on_a_slope
gravity: [0, 0, -9.81]
parameters:
  height: =0.01 - 9.81 * 0.8 / (1.0e+8 * 0.04) # of a centre above the slope, with the layer carrying the weight
points:
  left: [=0.6 * height, 0.2, =0.8 * height]
  right: [=0.6 * height, -0.2, =0.8 * height]
frames:
  slope: {z: [0.6, 0, 0.8], x: [0.8, 0, -0.6]}
bodies:
  sliding: {mass: 1, inertia: [0.0034, 0.0034, 0.0067], position: left, orientation: slope, velocity: [0.4, 0, -0.3]}
  stopping: {mass: 1, inertia: [0.0034, 0.0034, 0.0067], position: right, orientation: slope, velocity: [0.4, 0, -0.3]}
forces:
  smooth:
    {type: mesh_contact, body1: sliding, damping: 2.0e+4, friction: 0.5,
     surface1: {file: data/tile.obj, position: left, orientation: slope, youngs_modulus: 1.0e+6, layer: 0.01},
     surface2: {file: data/ramp.obj, orientation: slope}, max_penetration: 0.002}
  rough:
    {type: mesh_contact, body1: stopping, damping: 2.0e+4, friction: 1,
     surface1: {file: data/tile.obj, position: right, orientation: slope, youngs_modulus: 1.0e+6, layer: 0.01},
     surface2: {file: data/ramp.obj, orientation: slope}, max_penetration: 0.002}
solver: {type: HHT, end_time: 0.5, step: 0.0005, output_step: 0.01}
# Friction tips the tiles by about 1e-5 rad, and their normal force with them. The tolerances allow for that.
checks:
  values:
    - {channel: sliding.Rdot_x, time: 0.5, value: 1.1848, tolerance: 2.0e-05}
    - {channel: smooth.force_z, time: 0.5, value: 8.6328, tolerance: 1.0e-04}
    - {channel: stopping.Rdot_x, time: 0.2, value: 0.08608, tolerance: 5.0e-05}
    - {channel: stopping.Rdot_x, time: 0.5, value: 0.0004, tolerance: 1.0e-08}
    - {channel: stopping.R_x, time: 0.5, value: 0.057065, tolerance: 1.0e-05}
    - {channel: rough.force_z, time: 0.5, value: 9.81, tolerance: 1.0e-04}
