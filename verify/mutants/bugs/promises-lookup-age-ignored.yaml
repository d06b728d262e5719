bug: A lookup that finds nothing is believed while it may still be stale.
scenario: verify/mutants/worlds/lookup.yaml
edits:
  - file: kernel/settle.go
    find: |
      over += p.LookupAge
    replace: |
      over += 0
