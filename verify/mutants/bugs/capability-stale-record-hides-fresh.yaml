bug: A stale record has the need refused, though a fresh one of its key is listed.
scenario: capability
edits:
  - file: kernel/capability/retrieval.go
    find: |
      if stale && found.Record == nil {
    replace: |
      if stale {
