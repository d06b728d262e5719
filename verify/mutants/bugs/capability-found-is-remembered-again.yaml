bug: A module from memory gets a second record.
scenario: capability
edits:
  - file: kernel/capability/retrieval.go
    find: |
      if found.Record == nil {
    replace: |
      if found.Record == nil || r.Lifetime > 0 {
