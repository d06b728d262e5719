# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: true-refusal
detail: the need of task-1/transform-1 is refused for malformed, and the trace shows no such cause
scenario: capability
controller: morphogenesis
case: nominal
seed: 0
params: {a: 0, b: 0, tasks: 1, x: 0}
choices:
  module terms: [0, 0, 0, 0, 0, 0, 0, 5, 4]
faults: []
