# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: sound-admission
detail: t1-e1-p1 was admitted, but its observation "load" was 152 ticks old, and the policy allows 128
scenario: contention
controller: morphogenesis
seed: 0
params: {budget: 6, epochs: 1, proposals: 2, tenants: 1}
faults:
  - {do: down, what: reply, op: lineage, from: store, to: t1-e1-p1, nth: 1, for: 141}
