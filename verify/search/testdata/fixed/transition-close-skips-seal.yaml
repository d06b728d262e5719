# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: no-blind-retry
detail: t1-e1-p1 asked for 0845b775276a/0/release while the outcome of 0845b775276a/1/attach was unknown
scenario: contention
controller: morphogenesis
seed: 0
params: {budget: 6, epochs: 1, proposals: 2, tenants: 1}
faults:
  - {do: delay, what: request, op: attach, from: t1-e1-p1, to: team, nth: 1, for: 25}
