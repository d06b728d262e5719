bug: The age of the first observation stands for that of each.
scenario: contention
edits:
  - file: kernel/transition/admit.go
    find: |
      proposal.Observations[at].At
    replace: |
      proposal.Observations[0].At
