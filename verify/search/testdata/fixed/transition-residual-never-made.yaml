# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: true-record
detail: t1-e1-p1 lists 7f2db0e39b75/1/announce as residual, but nobody holds it
scenario: contention
controller: morphogenesis
seed: 0
params: {budget: 6, epochs: 1, proposals: 4, tenants: 1}
choices:
  lags: [1]
  plans: [3]
faults: []
