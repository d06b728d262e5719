bug: One approval of the two is enough to promote.
scenario: plan
quick: true
edits:
  - file: kernel/plan/gate.go
    find: |
      first.Choice != Approve || second.Choice != Approve
    replace: |
      first.Choice != Approve && second.Choice != Approve
