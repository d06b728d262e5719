# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: intent-first
detail: budget applied 0845b775276a/0/reserve, for which no intent is durable
scenario: contention
controller: morphogenesis
seed: 0
params: {budget: 6, epochs: 1, proposals: 2, tenants: 1}
faults:
  - {do: down, what: request, op: append, from: t1-e1-p2, to: store, nth: 2, for: 3}
