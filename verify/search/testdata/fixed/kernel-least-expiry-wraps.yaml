# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: owner-authority
detail: budget applied ccd6488bbd5d/0/reserve, but the proposal had expired
scenario: contention
controller: morphogenesis
seed: 0
params: {backoff: 0, budget: 6, epochs: 1, latency: 2, proposals: 2, tenants: 1, timeout: 20}
faults:
  - {do: bend, what: proposal, from: organization, to: t1-e1-p1, nth: 1, field: expires, how: least}
