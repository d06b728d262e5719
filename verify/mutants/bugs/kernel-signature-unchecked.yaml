bug: Any signature passes under a trusted issuer's name.
scenario: contention
edits:
  - file: kernel/trust.go
    find: |
      if t.Verifies(issuer.Key, signed, signature) {
    replace: |
      if true {
