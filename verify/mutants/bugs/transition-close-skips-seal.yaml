bug: Closing ignores an intent that has no outcome.
scenario: contention
quick: true
edits:
  - file: kernel/transition/close.go
    find: |
      if open {
    replace: |
      if open && false {
