bug: Each revision starts with the whole budget.
scenario: retained
edits:
  - file: kernel/work/ledger.go
    find: |
      l.revision = &revision
    replace: |
      l.revision, l.spent = &revision, 0
