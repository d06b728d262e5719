bug: A revision leaves out the observation behind it.
scenario: continuation
edits:
  - file: kernel/work/change.go
    find: |
      change.ID, change.Way, change.Cause
    replace: |
      change.ID, change.Way, kernel.Observation{}
