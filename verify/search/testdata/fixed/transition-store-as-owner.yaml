# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: finishes
detail: 'store: the store cannot serve this "reserve" request'
scenario: contention
controller: morphogenesis
seed: 0
params: {backoff: 0, budget: 6, epochs: 1, latency: 2, proposals: 3, tenants: 1, timeout: 20}
faults:
  - {do: bend, what: proposal, from: organization, to: t1-e1-p3, nth: 1, field: plan.0.owner, how: set, with: store}
