# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: owner-authority
detail: budget applied 3e0d2b8e2ed2/0/reserve, but the decision had expired
scenario: contention
controller: morphogenesis
seed: 0
params: {budget: 6, epochs: 1, proposals: 4, tenants: 1}
faults:
  - {do: skew, who: budget, at: 0, by: -2}
  - {do: expire, what: decision, from: organization, to: t1-e1-p4, nth: 1, for: 17}
