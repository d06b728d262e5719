# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: budget-conserved
detail: faf9bb34f618/1/activate took effect while t1-e1-p4 had no budget reserved
scenario: contention
controller: morphogenesis
seed: 0
params: {budget: 6, epochs: 1, proposals: 4, tenants: 1}
choices:
  plans: [1]
faults: []
