# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: one-successor
detail: epoch 1 of t1/mission was accepted a second time
scenario: contention
controller: morphogenesis
break: conditional-writes
seed: 0
params: {budget: 6, epochs: 1, proposals: 2, tenants: 1}
faults: []
