bug: A consumer is not told which of its arguments were retained.
scenario: retained
edits:
  - file: kernel/work/ledger.go
    find: |
      Retained: made.retained,
    replace: |
      Retained: false,
