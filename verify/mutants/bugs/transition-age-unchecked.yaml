bug: An observation of any age is admitted.
scenario: contention
edits:
  - file: kernel/transition/admit.go
    find: |
      age > p.MaxAge {
    replace: |
      false && age > p.MaxAge {
