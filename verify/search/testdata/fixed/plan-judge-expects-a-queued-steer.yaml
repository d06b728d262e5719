# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: steers-kept
detail: release is submitted with a steer about release that came before, and is not recorded
scenario: programme
controller: morphogenesis
seed: 0
params: {proposals: 2, rows: 2, sink_frames: 1}
choices:
  rows: [2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 8]
faults:
  - {do: down, who: worker, at: 0, for: 213}
  - {do: pause, what: request, op: work, from: planner, to: workspace, nth: 14, for: 69}
  - {do: pause, what: request, op: work, from: planner, to: workspace, nth: 21, for: 4}
