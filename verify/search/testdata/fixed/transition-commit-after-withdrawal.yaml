# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: loser-stops
detail: t1-e1-p1 resolved to commit after it had heard the order to retire
scenario: contention
controller: morphogenesis
seed: 0
params: {budget: 6, epochs: 1, proposals: 2, tenants: 1}
faults:
  - {do: withdraw, what: reply, op: append, from: store, to: t1-e1-p1, nth: 5}
