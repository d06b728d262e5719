bug: A task takes any grant for its invocation, and leaves the signatures and times to the owner.
scenario: continuation
edits:
  - file: kernel/work/approval.go
    find: |
      cmp.Or(a.Trust.Check(&grant, view.Now), a.check(&grant.Proposal, invocation))
    replace: |
      cmp.Or(a.check(&grant.Proposal, invocation))
