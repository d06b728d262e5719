bug: Any signature under a trusted issuer's name is accepted.
scenario: authority
edits:
  - file: kernel/trust.go
    find: |
      if t.Verifies(issuer.Key, signed, signature) {
    replace: |
      if len(signature) > 0 {
