bug: A request that was only throttled leaves its identity in doubt.
scenario: verify/mutants/worlds/nothing.yaml
edits:
  - file: kernel/coordinator_try.go
    find: |
      t.awaited, t.spent = false, t.spentBefore || t.spent && t.terms.Copies
    replace: |
      t.awaited = false
