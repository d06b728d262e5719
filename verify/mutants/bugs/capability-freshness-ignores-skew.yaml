bug: A record's expiry is held against the clock with no allowance for skew.
scenario: capability
edits:
  - file: kernel/capability/retrieval.go
    find: |
      case c.Trust.Lapsed(record.Expires, found.At):
    replace: |
      case record.Expires <= found.At:
