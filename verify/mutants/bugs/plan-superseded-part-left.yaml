bug: A part that the row dropped stays in its store.
scenario: plan
edits:
  - file: kernel/plan/content.go
    find: |
      if after.of(part.Store) == (kernel.Digest{}) {
    replace: |
      if false {
