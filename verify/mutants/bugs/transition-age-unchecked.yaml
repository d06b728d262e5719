bug: An observation of any age is admitted.
scenario: contention
edits:
  - file: kernel/transition/admit.go
    find: |
      if now-proposal.Observations[at].At > p.MaxAge {
    replace: |
      if false {
