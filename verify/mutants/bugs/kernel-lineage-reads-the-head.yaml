bug: Only the latest head is read, so a loser stays blocked once the head has moved twice.
scenario: contention
edits:
  - file: kernel/head.go
    find: |
      for i := range l {
    replace: |
      for i := max(len(l)-1, 0); i < len(l); i++ {
