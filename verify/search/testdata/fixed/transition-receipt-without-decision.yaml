# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: linked-evidence
detail: the activation receipt of t1-e1-p1 does not lead to its decision
scenario: contention
controller: morphogenesis
seed: 0
params: {budget: 6, epochs: 1, proposals: 2, tenants: 1}
faults: []
