# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: intent-first
detail: 0845b775276a/0/reserve has taken effect, and its intent is no longer durable
scenario: contention
controller: morphogenesis
break: durable-journal
seed: 0
params: {budget: 6, epochs: 1, proposals: 2, tenants: 1}
faults:
  - {do: crash, what: request, op: append, from: t1-e1-p1, to: store, nth: 3}
