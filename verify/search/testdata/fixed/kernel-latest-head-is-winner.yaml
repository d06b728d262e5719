# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: loser-superseded
detail: t1-e1-p4 names 27b625ba as the winner, but 0845b775 won
scenario: contention
controller: morphogenesis
seed: 0
params: {budget: 6, epochs: 2, proposals: 4, tenants: 1}
faults:
  - {do: partition, what: reply, op: activate, from: lifecycle, to: t1-e1-p4, nth: 1, for: 99}
