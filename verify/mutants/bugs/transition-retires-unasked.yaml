bug: A winner retires at once, though nobody has told it to.
scenario: contention
edits:
  - file: kernel/transition/commit.go
    find: |
      if view.Told(kernel.RetireSignal) {
    replace: |
      if true {
