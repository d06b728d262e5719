# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: owner-authority
detail: budget applied d17997ddae61/0/reserve, but the decision had expired
scenario: contention
controller: morphogenesis
seed: 0
params: {budget: 6, epochs: 1, proposals: 6, tenants: 1}
choices:
  lags: [1, 0, 0, 0, 0, 17]
faults:
  - {do: skew, who: budget, at: 0, by: -4}
  - {do: expire, what: mandate, from: organization, to: t1-e1-p2, nth: 1, for: 0}
  - {do: expire, what: decision, from: organization, to: t1-e1-p3, nth: 1, for: 20}
  - {do: expire, what: decision, from: organization, to: t1-e1-p4, nth: 1, for: 20}
  - {do: expire, what: decision, from: organization, to: t1-e1-p5, nth: 1, for: 20}
  - {do: expire, what: decision, from: organization, to: t1-e1-p6, nth: 1, for: 79}
  - {do: drop, what: reply, op: append, from: store, to: t1-e1-p6, nth: 1}
  - {do: drop, what: reply, op: append, from: store, to: t1-e1-p6, nth: 2}
