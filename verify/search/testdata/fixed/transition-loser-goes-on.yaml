# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: loser-stops
detail: t1-e1-p1 intends e443441a8585/2/attach after it had given up
scenario: contention
controller: morphogenesis
seed: 0
params: {budget: 6, epochs: 1, proposals: 2, tenants: 1}
choices:
  lags: [9]
  plans: [5]
faults: []
