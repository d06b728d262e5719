bug: A cleanup that was refused counts as done.
scenario: contention
edits:
  - file: kernel/transition/close.go
    find: |
      if !outcome.Applied() {
    replace: |
      if false {
