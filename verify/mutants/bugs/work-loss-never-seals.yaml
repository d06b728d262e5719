bug: After word of a loss, a task goes on asking for the effect that rests on it.
scenario: continuation
edits:
  - file: kernel/work/attempt.go
    find: |
      case a.intended && p.affectedByLoss(view, a.Item):
    replace: |
      case false && p.affectedByLoss(view, a.Item):
