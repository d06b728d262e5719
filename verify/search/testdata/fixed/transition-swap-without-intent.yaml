# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: intent-first
detail: t1-e1-p1 moved the head with no durable intent to commit
scenario: contention
controller: morphogenesis
seed: 0
params: {budget: 6, epochs: 1, proposals: 2, tenants: 1}
faults: []
