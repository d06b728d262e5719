bug: A trusted issuer may sign for its own proposal.
scenario: contention
edits:
  - file: kernel/trust.go
    find: |
      issuer.Name != name || name == g.Proposal.Proposer
    replace: |
      issuer.Name != name
