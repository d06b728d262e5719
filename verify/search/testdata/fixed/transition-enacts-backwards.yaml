# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: budget-conserved
detail: 0845b775276a/1/attach took effect while t1-e1-p1 had no budget reserved
scenario: contention
controller: morphogenesis
seed: 0
params: {budget: 6, epochs: 1, proposals: 2, tenants: 1}
faults: []
