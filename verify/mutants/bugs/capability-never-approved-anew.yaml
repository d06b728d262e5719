bug: The first grant that does not hold costs the need.
scenario: capability
edits:
  - file: kernel/capability/effect.go
    find: |
      for retry := 0; retry <= max(c.Retries, 0); retry++ {
    replace: |
      for range 1 {
