bug: A transition that has heard that the head moved, and finds no successor, gives up all the same.
scenario: contention
edits:
  - file: kernel/transition/enact.go
    find: |
      if successor, moved := reply.Lineage.Successor(p.Grant.Proposal.Expects); moved && successor.Proposal != p.proposal {
    replace: |
      if successor, moved := reply.Lineage.Successor(p.Grant.Proposal.Expects); !moved { return p.lose(&kernel.Head{}), true } else if successor.Proposal != p.proposal {
