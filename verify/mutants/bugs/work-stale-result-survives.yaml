bug: A revision lists the right items, but a consumer's old result is kept if it has no resource of its own.
scenario: continuation
edits:
  - file: kernel/work/ledger.go
    find: |
      _, remains := l.graph.Item(id) return !remains || slices.Contains(revision.Recompute, id)
    replace: |
      item, remains := l.graph.Item(id)
      return !remains || slices.Contains(revision.Recompute, id) && (revision.Lost == "" || item.Uses != nil || l.items[id].result == nil)
