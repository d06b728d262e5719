# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: budget-conserved
detail: bc095a6ad0ef/0/reserve was released while bc095a6ad0ef/1/enrol was still held
scenario: contention
controller: morphogenesis
seed: 0
params: {budget: 6, epochs: 1, proposals: 2, tenants: 1}
choices:
  plans: [1]
faults: []
