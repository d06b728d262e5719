# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: conformance
detail: with t1-e1-p1 as p, no action of Transition.tla takes journal from (p :> [stage |-> "closing", ending |-> "superseded", intents |-> {<<1, "make">>, <<2, "make">>, <<3, "make">>}, receipts |-> {<<1, "make">>, <<2, "make">>, <<3, "make">>}, refusals |-> {}, residual |-> {}]) to (p :> [stage |-> "closing", ending |-> "superseded", intents |-> {<<1, "make">>, <<2, "make">>, <<2, "checkpoint">>, <<3, "make">>}, receipts |-> {<<1, "make">>, <<2, "make">>, <<3, "make">>}, refusals |-> {}, residual |-> {}])
scenario: contention
controller: morphogenesis
seed: 0
params: {budget: 6, epochs: 1, proposals: 2, tenants: 1}
choices:
  plans: [5]
faults: []
