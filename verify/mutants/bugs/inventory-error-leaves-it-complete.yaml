bug: A walk that could not read a path says that it is complete.
scenario: inventory
edits:
  - file: kernel/inventory/walk.go
    find: |
      w.result.ProblemCount == 0
    replace: |
      true
