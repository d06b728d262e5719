# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: no-orphans
detail: t1-e1-p2 ended with 4e5447554dd9/1/announce neither undone nor listed as residual
scenario: contention
controller: morphogenesis
seed: 0
params: {budget: 6, epochs: 1, proposals: 2, tenants: 1}
choices:
  plans: [2]
faults: []
