# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: owner-authority
detail: budget applied 1b1795a7d48f/0/reserve, but no trusted issuer signed the decision
scenario: authority
controller: morphogenesis
case: self_issued
seed: 0
params: {idle_phases: 1, latency: 5, outage_phases: 2, phase_length: 1000, phases: 8, revision_phase: 6, role_budget: 16, timeout: 50}
faults: []
