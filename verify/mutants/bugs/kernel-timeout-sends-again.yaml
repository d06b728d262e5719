bug: After a timeout a request is sent again, with no question about what became of it.
scenario: contention
edits:
  - file: kernel/coordinator_call.go
    find: |
      begun && c.activity == deferred
    replace: |
      begun
