bug: With the greatest number of retries, an effect is never tried at all.
scenario: capability
edits:
  - file: kernel/capability/effect.go
    find: |
      for retry := 0; retry <= max(c.Retries, 0); retry++ {
    replace: |
      for range max(c.Retries, 0) + 1 {
