bug: Of the items that are ready, the last listed runs.
scenario: retained
edits:
  - file: kernel/work/schedule.go
    find: |
      for i := range items {
    replace: |
      for i := range slices.Backward(items) {
