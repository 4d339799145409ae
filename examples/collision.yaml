# A block of 2 kg at 3 m/s strikes one of 1 kg at rest, with a restitution of 0.5. They leave at 1.5 and 3 m/s, and
# 2.25 J of the 9 J are lost.
#
#     build/plumbline verify examples/collision.yaml
#     build/plumbline run examples/collision.yaml -o out/collision.csv
#
# The results have two rows at the time of the impact, one for each side of it.
format: 1
model: collision
bodies:
  heavy:
    mass: 2
    inertia: [0.0133, 0.0133, 0.0133]
    velocity: [3, 0, 0]
    shapes: [{type: box, size: [0.2, 0.2, 0.2]}]
  light:
    mass: 1
    inertia: [0.0067, 0.0067, 0.0067]
    position: [1, 0, 0]
    shapes: [{type: box, size: [0.2, 0.2, 0.2]}]
forces:
  # The middle of the heavy block's front face meets the back face of the light one.
  hit: {type: impact, body1: heavy, point1: [0.1, 0, 0], radius: 0, body2: light, point2: [0.9, 0, 0],
        normal: [-1, 0, 0], restitution: 0.5}
solver: {type: HHT, end_time: 0.6, step: 0.01}
checks:
  values:
    - {channel: heavy.Rdot_x, time: 0.6, value: 1.5, tolerance: 1.0e-9}
    - {channel: light.Rdot_x, time: 0.6, value: 3, tolerance: 1.0e-9}
    - {channel: hit.dissipated, time: 0.6, value: 2.25, tolerance: 1.0e-9}
