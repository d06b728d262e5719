bug: The first grant that does not hold costs the need.
scenario: capability
edits:
  - file: kernel/capability/effect.go
    find: |
      for range max(c.Retries, 0) + 1 {
    replace: |
      for range 1 {
