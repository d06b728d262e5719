bug: An ordinary exit yields a candidate.
scenario: plan
edits:
  - file: kernel/plan/ledger.go
    find: |
      !l.plan.Rows[l.index].Gate {
    replace: |
      l.index < 0 {
