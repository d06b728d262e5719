# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: no-blind-retry
detail: t1-e1-p2 asked for 340ecaba0d05/0/release while the outcome of 340ecaba0d05/1/retire was unknown
scenario: contention
controller: morphogenesis
seed: 0
params: {budget: 6, epochs: 1, proposals: 2, tenants: 1}
faults:
  - {do: prolong, what: job, op: job, from: lifecycle, to: t1-e1-p2, nth: 1, for: 41}
