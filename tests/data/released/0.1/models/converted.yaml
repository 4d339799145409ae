# Converted from slider_crank.fds, in its units. Points and directions are global, at t = 0.
# - left out, since no motion depends on them: WriteStateResultFile (line 213), WriteVelocityResultFile (line
#   212), WriteMeasureResultFile (line 216), UsePardisoScalingAndMatching (line 229), DebugLevel (line 230),
#   DebugTimeBegin (line 231), DebugTimeEnd (line 232), UseInitialValueAsOffset (line 175),
#   MeasureLocation_Body2 (line 196), PointOfApplication_Body2 (line 132), the Globals block (line 235)

# freedyn2 cannot read this file: it has no solver key substitutions.
format: 1
model: slider_crank
gravity: [0, 0, -9.81]

parameters:
  stall_torque: 6
  idle_speed: 25
  piston_damping: 20

bodies:
  crank:
    mass: 8
    inertia: [0.034067, 0.0676, 0.034067]
    position: [0, 0, 0]
    orientation: [0.7071067811865475, 0, 0.7071067811865475, 0]
    shapes:
    - type: cylinder
      radius: 0.13
      length: 0.02
      position: [0, 0, 0]
      orientation: [0.5, -0.5, 0.5, 0.5]
      color: '#0080ff'
    id: fds:body:6e9d4c1e-6c8a-496d-a10c-96bee84de1a2
    element: rigid_body_euler
    jacobian: no_qvv

  conrod:
    mass: 0.9
    inertia: [0.007551, 0.000101, 0.007551]
    position: [0.15, 0, 0.05]
    orientation: [0.5736349156948357, -0.5736349156948357, -0.41345251661560706, -0.41345251661560706]
    shapes:
    - type: cylinder
      radius: 0.015
      length: 0.316228
      position: [0.15, 0, 0.05]
      orientation: [0, 0.8112422776263835, 0, 0.5847101563950788]
      color: '#ff8000'
    id: fds:body:115f9d95-8195-455f-bffa-fb88951adc39
    element: rigid_body_euler
    jacobian: no_qvv

  piston:
    mass: 1.5
    inertia: [0.001772, 0.001519, 0.001772]
    position: [0.3, 0, 0]
    orientation: [0.5, -0.5, -0.5, -0.5]
    shapes:
    - type: cylinder
      radius: 0.045
      length: 0.09
      position: [0.3, 0, 0]
      orientation: [0, 0.7071067811865475, 0, 0.7071067811865475]
      color: '#787878'
    id: fds:body:2cebcb73-b95b-4448-845c-fac292dbdefd
    element: rigid_body_euler
    jacobian: no_qvv

joints:
  main_bearing:
    type: revolute
    body1: crank
    location: [0, 0, 0]
    orientation: [0.7071067811865475, -0.7071067811865475, 0, 0]
    id: fds:constraint:9112deb2-7222-45eb-8109-769cce5b8ec1

  crank_pin:
    type: spherical
    body1: conrod
    body2: crank
    location: [0, 0, 0.1]
    id: fds:constraint:76d5f04d-142c-4e97-aa50-73bcc4ac008a

  # universal joint with the pins x and y
  piston_pin:
    type: generic
    fix: [dx, dy, dz, az]
    body1: conrod
    body2: piston
    location: [0.3, 0, 0]
    orientation: [0.41345251661560706, 0.5736349156948357, 0.5736349156948357, 0.41345251661560706]
    id: fds:constraint:02c966c2-e898-462e-8a06-9c6da56af2cd

  cylinder:
    type: prismatic
    body1: piston
    location: [0.3, 0, 0]
    orientation: [0.5, 0.5, 0.5, 0.5]
    id: fds:constraint:d9e55772-8dfd-4c57-87ee-b94e0dcf901a

measures:
  crank_angle:
    type: angle
    body1: crank
    vector: [1, 0, 0]
    plane: [[1, 0, 0], [0, 0, -1]]
    offset: initial

  crank_speed:
    type: angular_rate
    body1: crank
    vector: [1, 0, 0]
    plane: [[1, 0, 0], [0, 0, -1]]
    form: legacy

  piston_x: {type: displacement, body1: piston, point1: [0.3, 0, 0], point2: [0, 0, 0], component: x}
  piston_vx: {type: velocity, body1: piston, point1: [0.3, 0, 0], component: x}

forces:
  motor:
    type: expression_torque
    body1: crank
    axis: [0, 1, 0]
    torque: stall_torque * step(t, 0, 0, 0.2, 1, "cosine") * (1 - crank_speed / idle_speed)

  pump_load:
    type: expression_force
    body1: piston
    point1: [0.3, 0, 0]
    direction: [1, 0, 0]
    force: -piston_damping * piston_vx

outputs:
  crank_angle: crank_angle
  crank_speed: crank_speed
  piston_x: piston_x
  piston_vx: piston_vx

# Computes as FreeDyn does, its faults included.
solver:
  type: HHT
  end_time: 0.02
  output_step: 0.01
  exact_output: true
  adaptive: true
  step: 0.001
  h_min: 1.0e-10
  eps: 1.0e-05
  alpha: -0.3
  form: negrut
  newton: legacy
  max_newton: 5
  substitutions: 5
  error_norm: legacy
  vproj_tol: 1.0e-05

# Written by plumbline, which will not replace this file unasked once it is edited. Hash: 49164aa9fcb1dbf2
