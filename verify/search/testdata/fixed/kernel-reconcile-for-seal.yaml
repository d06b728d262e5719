# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: no-blind-retry
detail: t1-e1-p3 wrote its terminal receipt while the outcome of 8114a32a427a/0/reserve was unknown
scenario: contention
controller: morphogenesis
seed: 0
params: {budget: 6, epochs: 1, proposals: 3, tenants: 1}
choices:
  lags: [0, 0, 2]
faults:
  - {do: down, what: request, op: reserve, from: t1-e1-p3, to: budget, nth: 1, for: 23}
