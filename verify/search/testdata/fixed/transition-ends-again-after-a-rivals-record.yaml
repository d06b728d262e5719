# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: loser-superseded
detail: t1-e1-p3 has a second terminal receipt
scenario: contention
controller: morphogenesis
seed: 0
params: {backoff: 0, budget: 6, epochs: 1, latency: 2, proposals: 3, tenants: 1, timeout: 20}
choices:
  intrusions: [3, 4, 0, 0, 7, 0, 0, 0, 0, 5, 3, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 5, 2, 5]
faults:
  - {do: pause, what: request, op: append, from: t1-e1-p3, to: store, nth: 1, for: 1}
