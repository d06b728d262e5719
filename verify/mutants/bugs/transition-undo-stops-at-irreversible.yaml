bug: Cleanup stops at an effect that cannot be undone, and leaves the earlier ones in force.
scenario: contention
edits:
  - file: kernel/transition/close.go
    find: |
      request := pick(&steps[i])
    replace: |
      if c.made.has(i) && steps[i].undo == nil {
        break
      }
      request := pick(&steps[i])
