bug: A loss recomputes the items that use the resource, and not those that come after them.
scenario: continuation
edits:
  - file: kernel/work/continuation.go
    find: |
      p.ledger.graph.Dependents(func(item *Item) bool { return item.uses(resource) })
    replace: |
      p.ledger.graph.ids(func(item *Item) bool { return item.uses(resource) })
