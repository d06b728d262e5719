bug: Memory with only stale records is treated as empty, and a module is generated.
scenario: capability
edits:
  - file: kernel/capability/retrieval.go
    find: |
      if stale && found.Record == nil {
    replace: |
      if false && stale {
