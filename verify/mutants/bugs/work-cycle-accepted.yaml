bug: A graph may have a cycle.
scenario: retained
edits:
  - file: kernel/work/validate.go
    find: |
      stuck != nil {
    replace: |
      len(stuck) > MaxItems {
