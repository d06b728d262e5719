bug: An identity is repeated up to the end of its life, though the repeat may arrive after it.
scenario: verify/mutants/worlds/short-life.yaml
edits:
  - file: kernel/settle.go
    find: |
      firstIntent + p.Deduplication - delay - p.tries.margin
    replace: |
      firstIntent + p.Deduplication - p.tries.margin
