# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: sound-admission
detail: t1-e1-p1 went ahead with no admission in its journal
scenario: contention
controller: morphogenesis
seed: 0
params: {budget: 6, epochs: 1, proposals: 2, tenants: 1}
faults: []
