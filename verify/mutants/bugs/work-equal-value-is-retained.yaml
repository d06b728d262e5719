bug: A result is retained if its value is equal, wherever it came from.
scenario: retained
edits:
  - file: kernel/work/retention.go
    find: |
      record == nil || record.Provenance != claim.Provenance || !slices
    replace: |
      record == nil || !slices
