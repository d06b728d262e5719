# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: no-blind-retry
detail: t1-e2-p1 wrote its terminal receipt while the outcome of 27b625ba9d30/0/reserve was unknown
scenario: contention
controller: morphogenesis
seed: 0
params: {budget: 6, epochs: 2, proposals: 2, tenants: 1}
faults:
  - {do: expire, what: mandate, from: organization, to: t1-e2-p1, nth: 1, for: 21}
  - {do: crash, what: request, op: reserve, from: t1-e2-p1, to: budget, nth: 1}
