bug: A record serves whoever owns it.
scenario: capability
edits:
  - file: kernel/capability/retrieval.go
    find: |
      case record.Key != key:
    replace: |
      case record.Key.Contract != key.Contract || record.Key.Scope != key.Scope || record.Key.Profile != key.Profile:
