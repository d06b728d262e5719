bug: A plan may have one effect too many.
scenario: contention
edits:
  - file: kernel/transition/admit.go
    find: |
      len(plan) > MaxEffects
    replace: |
      len(plan) > MaxEffects+1
