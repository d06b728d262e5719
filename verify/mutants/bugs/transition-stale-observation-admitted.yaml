bug: The age of an observation is not checked.
scenario: contention
edits:
  - file: kernel/transition/admit.go
    find: |
      if now-proposal.Observations[at].At > p.MaxAge {
    replace: |
      if false {
