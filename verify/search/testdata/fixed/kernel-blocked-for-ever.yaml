# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: eventually-closed
detail: 't1-e1-p3 has not ended: it is blocked, and its last request was seal of 8731298116ec/2/assign to work'
scenario: contention
controller: morphogenesis
seed: 0
params: {budget: 6, epochs: 1, proposals: 3, tenants: 1}
choices:
  lags: [0, 0, 13]
  plans: [2]
faults:
  - {do: blind, what: request, op: assign, from: t1-e1-p3, to: work, nth: 1, for: 14}
