# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: valid-completes
detail: recruit-1 won and met no fault, but never said that it holds its result
scenario: mission
controller: morphogenesis
policy: forecast
demand: burst
seed: 0
params: {idle_phases: 1, latency: 5, outage_phases: 2, phase_length: 1000, phases: 8, revision_phase: 6, role_budget: 16, timeout: 50}
faults: []
