bug: A refused swap is taken as proof of defeat, although a winner's own repeat is refused too.
scenario: contention
edits:
  - file: kernel/transition/commit.go
    find: |
      accepted, next := view.Swap(&p.head)
    replace: |
      if reply, answered := view.Answer(&kernel.Request{To: kernel.Store, Op: kernel.Swap, Head: &p.head}); answered && reply.Outcome == kernel.Refused {
        if accepted, _ := view.Swap(&p.head); accepted != nil {
          return p.lose(accepted)
        }
      }
      accepted, next := view.Swap(&p.head)
