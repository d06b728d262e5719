bug: A mandate for any mission of the tenant serves.
scenario: contention
edits:
  - file: kernel/trust.go
    find: |
      mandate.Scope != g.Proposal.Scope
    replace: |
      mandate.Scope.Tenant != g.Proposal.Scope.Tenant
