bug: Effects are undone in the plan's order, so the budget goes first.
scenario: contention
edits:
  - file: kernel/transition/close.go
    find: |
      for i := range slices.Backward(steps) {
    replace: |
      for i := range slices.All(steps) {
