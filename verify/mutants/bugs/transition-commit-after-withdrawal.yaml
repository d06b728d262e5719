bug: The order to retire is not heeded at the intent to commit.
scenario: contention
edits:
  - file: kernel/transition/commit.go
    find: |
      view.Now)); stopping {
    replace: |
      view.Now)); stopping && !view.Told(kernel.RetireSignal) {
