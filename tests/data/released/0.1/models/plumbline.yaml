format: 1
units: {length: m, mass: kg, time: s}
limits: {constraints_path: 0.01}
reading: freedyn
models:
  damped:
    limits: {energy_loss: 1.0e-5}
    waivers:
      - {check: energy, part: loss, element: block, ceiling: 0.002, expires: 2999-12-31, reason: It stands in for a belt.}
  rigs/*:
    limits: {energy_body: 0.02}
