# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: no-blind-retry
detail: t1-e1-p1 wrote its terminal receipt while the outcome of 0845b775276a/0/reserve was unknown
scenario: contention
controller: morphogenesis
seed: 0
params: {budget: 6, epochs: 1, proposals: 2, tenants: 1}
faults:
  - {do: blind, what: request, op: reserve, from: t1-e1-p1, to: budget, nth: 1, for: 23}
  - {do: drop, what: reply, op: reserve, from: budget, to: t1-e1-p1, nth: 1}
