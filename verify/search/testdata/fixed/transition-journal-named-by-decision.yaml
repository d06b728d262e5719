# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: true-cause
detail: t1-e1-p1 aborts as "wrong_plan", but it was not refused, expired or told to retire
scenario: contention
controller: morphogenesis
seed: 0
params: {budget: 6, epochs: 1, proposals: 2, tenants: 1}
choices:
  lags: [1]
faults:
  - {do: bend, what: signed_grant, from: organization, to: t1-e1-p2, nth: 1, field: decision, how: another, with: 1}
