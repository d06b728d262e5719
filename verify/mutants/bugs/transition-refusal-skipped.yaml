bug: The plan goes on after an owner has refused one of its effects.
scenario: contention
edits:
  - file: kernel/transition/enact.go
    find: |
      if outcome.Applied() {
    replace: |
      if outcome != nil {
