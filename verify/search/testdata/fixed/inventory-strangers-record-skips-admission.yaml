# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: measured-evidence
detail: a job begins, and the claim about ws is not admitted
scenario: inventory
controller: morphogenesis
case: confirmed
seed: 0
choices:
  inventory rivals: [15]
faults:
  - {do: drop, what: request, op: load, from: claim, to: store, nth: 1}
