# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: eventually-closed
detail: 't1-e1-p4 has not ended: it is working, and its last request was lineage to store'
scenario: contention
controller: morphogenesis
seed: 0
params: {budget: 6, epochs: 3, proposals: 4, tenants: 1}
faults:
  - {do: crash, what: request, op: append, from: t1-e1-p4, to: store, nth: 3, for: 233}
