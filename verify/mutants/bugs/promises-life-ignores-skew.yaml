bug: An identity is repeated as if the clock that dated its first intent agreed with every later one.
scenario: sagas
edits:
  - file: kernel/settle.go
    find: |
      firstIntent + p.Deduplication - delay - p.tries.margin
    replace: |
      firstIntent + p.Deduplication - delay
