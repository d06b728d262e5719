bug: A report does not say why an item failed.
scenario: retained
edits:
  - file: kernel/work/report.go
    find: |
      entry.Reason = so.failure.Reason
    replace: |
      entry.Reason = ""
