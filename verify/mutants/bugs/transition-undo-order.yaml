bug: The effects after the budget are undone in the plan's order, not in reverse.
scenario: contention
edits:
  - file: kernel/transition/close.go
    find: |
      for i := range slices.Backward(steps) {
    replace: |
      for i := range slices.Backward(steps) {
        if i > 0 {
          i = len(steps) - i
        }
