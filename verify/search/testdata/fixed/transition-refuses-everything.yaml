# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: valid-completes
detail: t1-e1-p1 is valid, met no fault, no refusal and no winning rival, and still did not win
scenario: contention
controller: morphogenesis
seed: 0
params: {budget: 6, epochs: 1, proposals: 2, tenants: 1}
faults: []
