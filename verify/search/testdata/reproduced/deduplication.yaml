# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: stable-effect
detail: step 0 of t1-e1-p2 (reserve) took effect again, as 340ecaba0d05/0/reserve
scenario: contention
controller: morphogenesis
break: deduplication
seed: 0
params: {budget: 6, epochs: 1, proposals: 2, tenants: 1}
faults:
  - {do: delay, what: request, op: reserve, from: t1-e1-p2, to: budget, nth: 1, for: 23}
