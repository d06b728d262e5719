bug: A loss recomputes every item.
scenario: continuation
edits:
  - file: kernel/work/continuation.go
    find: |
      affected, refusal := p.loss(change.Cause, view.Now)
    replace: |
      affected, refusal := p.loss(change.Cause, view.Now)
      affected = p.ledger.graph.ids(func(*Item) bool { return affected != nil })
