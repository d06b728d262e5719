# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: owner-authority
detail: budget applied 340ecaba0d05/0/reserve, but the decision had expired
scenario: contention
controller: morphogenesis
break: clock-bound
seed: 0
params: {budget: 6, epochs: 1, proposals: 2, tenants: 1}
faults:
  - {do: expire, what: decision, from: organization, to: t1-e1-p2, nth: 1, for: 41}
  - {do: drop, what: request, op: reserve, from: t1-e1-p2, to: budget, nth: 1}
