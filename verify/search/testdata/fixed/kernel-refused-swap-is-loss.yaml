# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: loser-superseded
detail: t1-e3-p3 says that it lost, but the head accepted it
scenario: contention
controller: morphogenesis
seed: 0
params: {budget: 6, epochs: 3, proposals: 3, tenants: 1}
choices:
  plans: [4]
faults:
  - {do: delay, what: reply, op: swap, from: store, to: t1-e3-p3, nth: 1, for: 21}
