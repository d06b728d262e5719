# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: owner-authority
detail: budget applied 0845b775276a/0/reserve, but it had recorded that the mandate was revoked
scenario: contention
controller: morphogenesis
break: owner-checks
seed: 0
params: {budget: 6, epochs: 1, proposals: 2, tenants: 1}
faults:
  - {do: revoke, what: reply, op: load, from: store, to: t1-e1-p1, nth: 1}
