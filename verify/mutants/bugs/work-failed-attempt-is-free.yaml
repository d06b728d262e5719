bug: An attempt that fails is refunded.
scenario: retained
edits:
  - file: kernel/work/ledger.go
    find: |
      func (l *ledger) onFailure(failure *Failure) error {
    replace: |
      func (l *ledger) onFailure(failure *Failure) error {
        if l.attempt != nil {
          l.spent -= l.attempt.Cost
        }
