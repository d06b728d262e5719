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
        l.row.firings = 0
      }
      p.inbox.follow(view.Signals())
