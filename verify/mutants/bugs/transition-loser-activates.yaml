bug: Whoever finds a successor in the lineage writes an activation receipt.
scenario: contention
edits:
  - file: kernel/transition/commit.go
    find: |
      case accepted.Proposal != p.proposal:
        return p.lose(accepted)
    replace: ""
