# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: owner-authority
detail: lifecycle applied 1b1795a7d48f/1/activate, but it had admitted another proposal
scenario: authority
controller: morphogenesis
case: plan_substituted
seed: 0
params: {idle_phases: 1, latency: 5, outage_phases: 2, phase_length: 1000, phases: 8, revision_phase: 6, role_budget: 16, timeout: 50}
faults: []
