bug: A grant is taken although it is for another scope.
scenario: plan
edits:
  - file: kernel/work/approval.go
    find: |
      proposal.Scope != a.Scope
    replace: |
      false
