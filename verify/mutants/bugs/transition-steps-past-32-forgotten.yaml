bug: Closing keeps track of only the first 32 steps.
scenario: contention
edits:
  - file: kernel/transition/close.go
    find: |
      type stepSet uint64
    replace: |
      type stepSet uint32
