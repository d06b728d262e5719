bug: A report gives too short a journal, and leaves out the spending.
scenario: retained
edits:
  - file: kernel/work/report.go
    find: |
      Records: l.read, Spent: l.spent,
    replace: |
      Records: l.read - 1,
