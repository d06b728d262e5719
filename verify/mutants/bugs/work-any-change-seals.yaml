bug: An effect in flight is sealed for any change that waits.
scenario: retained
edits:
  - file: kernel/work/attempt.go
    find: |
      p.affectedByLoss(view, a.Item):
    replace: |
      len(p.asked(view)) > 0:
