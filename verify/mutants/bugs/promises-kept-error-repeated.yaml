bug: An identity is repeated for ever, though its owner has stored an error under it.
scenario: verify/mutants/worlds/kept-errors.yaml
edits:
  - file: kernel/settle.go
    find: |
      p.Deduplication >= Never && !p.KeepsErrors
    replace: |
      p.Deduplication >= Never
