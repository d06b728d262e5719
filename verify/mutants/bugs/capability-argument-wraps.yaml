bug: An argument beyond 32 bits is cut down to them.
scenario: capability
edits:
  - file: kernel/capability/need.go
    find: |
      if !ok || n < math.MinInt32 || n > math.MaxInt32 {
    replace: |
      if !ok || n < math.MinInt32 {
