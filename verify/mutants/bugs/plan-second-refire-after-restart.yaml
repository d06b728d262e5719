bug: Mid-queries are counted in memory, so a restart allows a second refire.
scenario: plan
edits:
  - file: kernel/plan/protocol.go
    find: |
      if p.invalid != nil {
    replace: |
      recovering := l.read == 0
      if p.invalid != nil {
  - file: kernel/plan/protocol.go
    find: |
      p.inbox.follow(view.Signals())
    replace: |
      if recovering {
        l.row.forgotten = l.row.firings
      }
      p.inbox.follow(view.Signals())
  - file: kernel/plan/ledger.go
    find: |
      firings int
    replace: |
      firings, forgotten int
  - file: kernel/plan/query.go
    find: |
      case r.firings >= maxFirings:
    replace: |
      case r.firings-r.forgotten >= maxFirings:
