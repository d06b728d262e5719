bug: An error is taken to mean that the request had no effect.
scenario: verify/mutants/worlds/nothing.yaml
edits:
  - file: kernel/coordinator_try.go
    find: |
      t.erred = true
    replace: |
      t.erred, t.spent = true, false
