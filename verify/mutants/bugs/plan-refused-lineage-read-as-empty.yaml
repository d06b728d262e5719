bug: An entry takes a refused reading of the lineage for a scope with no head.
scenario: plan
edits:
  - file: kernel/plan/entry.go
    find: |
      reply.Outcome != kernel.Applied || accepted.Epoch < l.accepted
    replace: |
      false
