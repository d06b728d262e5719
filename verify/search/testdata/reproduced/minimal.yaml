# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: stable-effect
detail: step 0 of recruit-1 (reserve) took effect again, as 1b1795a7d48f/0/reserve#1.1
scenario: mission
controller: minimal
policy: forecast
demand: shrinking
seed: 0
params: {idle_phases: 1, latency: 5, outage_phases: 2, phase_length: 1000, phases: 8, revision_phase: 6, role_budget: 16, timeout: 50}
faults:
  - {do: crash, what: request, op: swap, from: recruit-1, to: store, nth: 1}
