# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: no-orphans
detail: t1-e1-p1 ended while budget still held 0845b775276a/0/reserve
scenario: contention
controller: morphogenesis
seed: 0
params: {budget: 6, epochs: 1, proposals: 2, tenants: 1}
faults:
  - {do: withdraw, who: t1-e1-p1, at: 20}
