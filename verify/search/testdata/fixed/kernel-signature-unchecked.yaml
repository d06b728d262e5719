# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: owner-authority
detail: budget applied 0845b775276a/0/reserve, but no trusted issuer signed the decision
scenario: contention
controller: morphogenesis
seed: 0
params: {budget: 6, epochs: 1, proposals: 2, tenants: 1}
faults:
  - {do: forge, what: decision, from: organization, to: t1-e1-p1, nth: 1}
