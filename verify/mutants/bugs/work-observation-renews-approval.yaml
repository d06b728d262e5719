bug: After the observation of a loss, an effect that was approved before it goes ahead on that approval.
scenario: continuation
edits:
  - file: kernel/work/ledger.go
    find: |
      if l.attempt != nil && void(l.attempt.Item) {
    replace: |
      if l.attempt != nil && void(l.attempt.Item) && (revision.Lost == "" || l.attempt.grant == nil) {
