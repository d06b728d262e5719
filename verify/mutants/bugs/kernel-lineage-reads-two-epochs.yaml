bug: Only the last two heads of the lineage are read, so a loser that wakes later stays blocked.
scenario: contention
edits:
  - file: kernel/head.go
    find: |
      for i := range l {
    replace: |
      for i := max(len(l)-2, 0); i < len(l); i++ {
