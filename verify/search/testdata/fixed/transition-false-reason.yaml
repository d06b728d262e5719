# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: true-cause
detail: t1-e1-p5 aborts as "withdrawn", but the true reason is "over_budget"
scenario: contention
controller: morphogenesis
seed: 0
params: {budget: 6, epochs: 1, proposals: 5, tenants: 1}
faults: []
