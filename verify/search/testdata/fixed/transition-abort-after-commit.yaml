# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: loser-superseded
detail: t1-e2-p2 aborts after its intent to commit
scenario: contention
controller: morphogenesis
seed: 0
params: {budget: 6, epochs: 2, proposals: 2, tenants: 1}
faults:
  - {do: expire, what: decision, from: organization, to: t1-e2-p2, nth: 1, for: 41}
