bug: The expiry of a mandate is not checked.
scenario: contention
edits:
  - file: kernel/trust.go
    find: |
      if reason == "" && t.Lapsed(g.Mandate.Expires, clock) {
    replace: |
      if false {
