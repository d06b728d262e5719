bug: Admission leaves the check of the grant to the owners.
scenario: contention
edits:
  - file: kernel/transition/admit.go
    find: |
      p.Trust.Check(p.Grant, view.Now), checkPlan(proposal, p.Terms),
    replace: |
      checkPlan(proposal, p.Terms),
