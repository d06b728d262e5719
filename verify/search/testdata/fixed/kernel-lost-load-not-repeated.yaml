# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: eventually-closed
detail: 't1-e1-p1 has not ended: it is working, and its last request was load to store'
scenario: contention
controller: morphogenesis
seed: 0
params: {budget: 6, epochs: 1, proposals: 2, tenants: 1}
faults:
  - {do: partition, what: request, op: load, from: t1-e1-p1, to: store, nth: 1, for: 1}
