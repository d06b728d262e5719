bug: A plan that uses exactly its budget is refused.
scenario: contention
edits:
  - file: kernel/transition/admit.go
    find: |
      left < 0 {
    replace: |
      left <= 0 {
