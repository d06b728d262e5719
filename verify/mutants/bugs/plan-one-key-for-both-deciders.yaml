bug: Two deciders may share a key, if their names differ.
scenario: plan
edits:
  - file: kernel/plan/plan.go
    find: |
      first.Name == second.Name || first.Key.Equal(second.Key)
    replace: |
      first.Name == second.Name
