bug: An attempt that fails is refunded.
scenario: retained
edits:
  - file: kernel/work/ledger.go
    find: |
      func (l *ledger) addFailure(failure Failure) {
    replace: |
      func (l *ledger) addFailure(failure Failure) {
        if l.attempt != nil {
          l.spent -= l.attempt.Cost
        }
