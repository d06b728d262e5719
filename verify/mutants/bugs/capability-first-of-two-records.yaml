bug: Of two fresh records, the first is taken.
scenario: capability
edits:
  - file: kernel/capability/retrieval.go
    find: |
      return found, c.refuse(AmbiguousRecord)
    replace: |
      return found, nil
