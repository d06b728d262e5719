# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: no-blind-retry
detail: t1-e1-p2 wrote its terminal receipt while the outcome of 340ecaba0d05/0/reserve was unknown
scenario: contention
controller: morphogenesis
seed: 0
params: {budget: 6, epochs: 1, proposals: 2, tenants: 1}
faults:
  - {do: drop, what: request, op: reserve, from: t1-e1-p2, to: budget, nth: 1}
