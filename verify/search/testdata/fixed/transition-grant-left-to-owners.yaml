# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: sound-admission
detail: t1-e1-p2 was admitted, but the decision had expired
scenario: contention
controller: morphogenesis
seed: 0
params: {budget: 6, epochs: 1, proposals: 2, tenants: 1}
faults:
  - {do: expire, what: decision, from: organization, to: t1-e1-p2, nth: 1, for: 0}
