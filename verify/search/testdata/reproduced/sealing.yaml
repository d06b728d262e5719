# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: no-orphans
detail: t1-e1-p2 ended while lifecycle still held 340ecaba0d05/1/activate
scenario: contention
controller: morphogenesis
break: sealing
seed: 0
params: {budget: 6, epochs: 1, proposals: 2, tenants: 1}
choices:
  lags: [0, 15]
faults:
  - {do: delay, what: request, op: activate, from: t1-e1-p2, to: lifecycle, nth: 1, for: 18}
