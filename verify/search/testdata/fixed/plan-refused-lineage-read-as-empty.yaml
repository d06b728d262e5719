# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: current-entry
detail: the entry of row-2 does not bind the accepted version
scenario: plan
controller: morphogenesis
case: approve-approve
seed: 0
params: {gate_every: 1, rows: 2}
faults:
  - {do: bend, what: plan_lineage, from: store, to: planner, nth: 1, field: refused, how: flip}
