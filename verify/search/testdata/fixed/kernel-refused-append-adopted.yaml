# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: intent-first
detail: membership applied 8114a32a427a/1/expel, for which no intent is durable
scenario: contention
controller: morphogenesis
seed: 0
params: {budget: 6, epochs: 1, proposals: 3, tenants: 1}
faults:
  - {do: pause, what: request, op: reserve, from: t1-e1-p3, to: budget, nth: 1, for: 13}
