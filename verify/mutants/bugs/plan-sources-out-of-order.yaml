bug: A mid-query starts at the second source.
scenario: plan
edits:
  - file: kernel/plan/ledger.go
    find: |
      l.row.firings+1, Sources(), false
    replace: |
      l.row.firings+1, Sources()[1:], false
