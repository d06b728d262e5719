# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: loser-superseded
detail: t2-e1-p1 has a second terminal receipt
scenario: contention
controller: morphogenesis
seed: 0
params: {budget: 6, epochs: 1, proposals: 2, tenants: 2}
choices:
  plans: [3]
faults:
  - {do: delay, what: reply, op: append, from: store, to: t2-e1-p1, nth: 6, for: 49}
