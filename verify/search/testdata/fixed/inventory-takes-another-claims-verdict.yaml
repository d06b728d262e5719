# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: settled-once
detail: the claim about wsx has no verdict
scenario: inventory
controller: morphogenesis
case: confirmed
seed: 0
choices:
  inventory rivals: [0, 1, 96, 1]
faults:
  - {do: bend, what: inventory_config, from: operator, to: claim, nth: 1, field: claim.path, how: more}
