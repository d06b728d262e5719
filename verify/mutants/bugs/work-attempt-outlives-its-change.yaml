bug: The attempt under way goes on, though a change has reached it.
scenario: retained
edits:
  - file: kernel/work/ledger.go
    find: |
      if l.attempt != nil && void(l.attempt.Item) {
    replace: |
      if l.attempt != nil && revision.Graph != nil && void(l.attempt.Item) {
