# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: intent-first
detail: budget applied 0845b775276a/0/reserve#again, for which no intent is durable
scenario: contention
controller: morphogenesis
seed: 0
params: {budget: 6, epochs: 1, proposals: 2, tenants: 1}
faults:
  - {do: drop, what: request, op: reserve, from: t1-e1-p1, to: budget, nth: 1}
