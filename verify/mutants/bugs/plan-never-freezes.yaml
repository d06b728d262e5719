bug: A row that changes no store exits with no freeze.
scenario: plan
edits:
  - file: kernel/plan/exit.go
    find: |
      frozen, next := p.enact(
    replace: |
      if len(changes(l.content, l.row.submission.Content)) == 0 {
        return fold.Write(exitRecord, exit{checkpoint{row.ID, l.checkpoint, l.row.content}, l.row.submission.Lesson})
      }
      frozen, next := p.enact(
