bug: After a restart, a promotion is stamped with no look at the archive.
scenario: plan
edits:
  - file: kernel/plan/gate.go
    find: |
      ; pending { return next } return fold.Write(stampRecord, Stamp{Offer: offer, Outcome: Promoted
    replace: |
      ; pending && !l.recoveredSwap {
        return next
      }
      return fold.Write(stampRecord, Stamp{Offer: offer, Outcome: Promoted
  - file: kernel/plan/ledger.go
    find: |
      ended bool
    replace: |
      ended, recoveredSwap bool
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
      l.recoveredSwap = l.recoveredSwap || recovering && l.row.swapped
      p.inbox.follow(view.Signals())
