bug: A checkpoint is not chained to the one before it.
scenario: plan
edits:
  - file: kernel/plan/exit.go
    find: |
      Parent: l.checkpoint,
    replace: |
      Parent: kernel.Digest{},
