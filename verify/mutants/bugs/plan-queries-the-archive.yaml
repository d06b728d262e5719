bug: A mid-query falls back to the archive.
scenario: plan
edits:
  - file: kernel/plan/ledger.go
    find: |
      l.row.firings+1, Sources(), false
    replace: |
      l.row.firings+1, append(Sources(), Archive), false
