bug: Receipts do not name the decision.
scenario: contention
edits:
  - file: kernel/transition/transition.go
    find: |
      kernel.Receipt{Proposal: p.proposal, Decision: p.head.Decision}
    replace: |
      kernel.Receipt{Proposal: p.proposal}
