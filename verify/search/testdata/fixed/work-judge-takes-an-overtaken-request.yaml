# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: sound-revision
detail: the revision of task for change-1 does not cite the one before it and its cause
scenario: retained
controller: morphogenesis
case: left_within
seed: 0
params: {changes: 1, items: 3}
choices:
  work cues: [0, 1, 34]
  work rare changes: [31, 7, 0, 0, 0, 2]
faults:
  - {do: crash, who: task, at: 14, for: 28}
