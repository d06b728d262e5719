# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: no-blind-retry
detail: t2-e1-p1 asked for 0304c6c2fec7/0/release while the outcome of 0304c6c2fec7/2/retire was unknown
scenario: contention
controller: morphogenesis
seed: 0
params: {budget: 6, epochs: 1, proposals: 2, tenants: 2}
choices:
  plans: [3]
faults:
  - {do: delay, what: reply, op: activate, from: lifecycle, to: t2-e1-p1, nth: 1, for: 57}
  - {do: prolong, what: job, op: job, from: lifecycle, to: t2-e1-p1, nth: 1, for: 49}
