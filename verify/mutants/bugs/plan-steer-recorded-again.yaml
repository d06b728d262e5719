bug: A restart forgets which steers are recorded.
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
        clear(l.noted)
      }
      p.inbox.follow(view.Signals())
