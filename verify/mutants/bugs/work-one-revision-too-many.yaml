bug: A task makes one revision more than its limit allows.
scenario: retained
edits:
  - file: kernel/work/change.go
    find: |
      revision.Number > p.Limits.Revisions
    replace: |
      revision.Number > p.Limits.Revisions+1
