bug: A later graph may change a problem with no amendment.
scenario: amendment
edits:
  - file: kernel/work/retention.go
    find: |
      if edited != nil {
    replace: |
      if len(edited) > MaxItems {
