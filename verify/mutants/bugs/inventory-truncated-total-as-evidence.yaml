bug: The totals of a walk that hit its entry limit are taken as evidence.
scenario: inventory
edits:
  - file: kernel/inventory/claim.go
    find: |
      if !m.result.Complete {
    replace: |
      if !m.result.Complete && !m.result.EntryLimitHit {
