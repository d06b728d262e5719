bug: The cleanup of a step shares the identity of its effect.
scenario: contention
edits:
  - file: kernel/grant.go
    find: |
      Operation: Identity(g.Decision.Proposal, step, verb),
    replace: |
      Operation: Identity(g.Decision.Proposal, step, g.Proposal.Plan[step].Verb),
