bug: A generated module gets no record.
scenario: capability
edits:
  - file: kernel/capability/retrieval.go
    find: |
      if found.Record == nil {
    replace: |
      if found.Record == nil && r.Lifetime < 0 {
