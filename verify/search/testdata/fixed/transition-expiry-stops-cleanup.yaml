# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: no-blind-retry
detail: t1-e1-p1 wrote its terminal receipt while the outcome of 0845b775276a/1/checkpoint was unknown
scenario: contention
controller: morphogenesis
seed: 0
params: {budget: 6, epochs: 1, proposals: 2, tenants: 1}
faults:
  - {do: expire, what: decision, from: organization, to: t1-e1-p1, nth: 1, for: 61}
  - {do: withdraw, what: reply, op: swap, from: store, to: t1-e1-p1, nth: 1}
  - {do: drop, what: request, op: checkpoint, from: t1-e1-p1, to: team, nth: 1}
