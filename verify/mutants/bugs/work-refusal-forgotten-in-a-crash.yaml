bug: A refused change is judged again after a restart.
scenario: retained
edits:
  - file: kernel/work/task.go
    find: |
      if err := p.memo.Follow(
    replace: |
      recovering := p.ledger.read == 0
      if err := p.memo.Follow(
  - file: kernel/work/task.go
    find: |
      l := &p.ledger
    replace: |
      l := &p.ledger
      if last := len(l.verdicts) - 1; recovering && last >= 0 && l.verdicts[last].Refusal != nil {
        l.verdicts = l.verdicts[:last:last]
      }
