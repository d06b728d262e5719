bug: The second of three rows is never entered.
scenario: plan
edits:
  - file: kernel/plan/ledger.go
    find: |
      l.index, l.row = l.index+1, activeRow{}
    replace: |
      l.index, l.row = max(l.index+1, len(l.plan.Rows)-1), activeRow{}
