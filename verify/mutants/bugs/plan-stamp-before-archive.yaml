bug: After a restart, a promotion is stamped with no look at the archive.
scenario: plan
edits:
  - file: kernel/plan/gate.go
    find: |
      ; pending { return next } return write(stampRecord, Stamp{Offer: offer, Outcome: Promoted
    replace: |
      ; pending && !l.recoveredSwap {
        return next
      }
      return write(stampRecord, Stamp{Offer: offer, Outcome: Promoted
  - file: kernel/plan/ledger.go
    find: |
      ended bool
    replace: |
      ended, recoveredSwap bool
  - file: kernel/plan/ledger.go
    find: |
      for _, record := range journal[l.read:] {
    replace: |
      recovering := l.read == 0
      for _, record := range journal[l.read:] {
        l.recoveredSwap = l.recoveredSwap || recovering && record.Type == swappedRecord
