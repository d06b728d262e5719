# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: eventually-closed
detail: 't1-e1-p2 has not ended: it is working, and its last request was 340ecaba0d05/1/retire to lifecycle'
scenario: contention
controller: morphogenesis
seed: 0
params: {budget: 6, epochs: 1, proposals: 2, tenants: 1}
faults:
  - {do: prolong, what: job, op: job, from: lifecycle, to: t1-e1-p2, nth: 1, for: 41}
