# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: budget-conserved
detail: 340ecaba0d05/0/reserve was released while 340ecaba0d05/1/activate was still held
scenario: contention
controller: morphogenesis
seed: 0
params: {budget: 6, epochs: 1, proposals: 2, tenants: 1}
faults: []
