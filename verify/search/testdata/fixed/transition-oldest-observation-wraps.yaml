# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: sound-admission
detail: t1-e1-p2 was admitted, but its observation "load" was at least 9007199254740995 ticks old, and the policy allows 128
scenario: contention
controller: morphogenesis
seed: 0
params: {backoff: 0, budget: 6, epochs: 1, latency: 2, proposals: 2, tenants: 1, timeout: 20}
faults:
  - {do: bend, what: proposal, from: organization, to: t1-e1-p2, nth: 1, field: observations.0.at, how: least}
