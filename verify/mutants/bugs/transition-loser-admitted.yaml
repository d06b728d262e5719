bug: A proposal is admitted although the lineage already shows a rival's win.
scenario: contention
edits:
  - file: kernel/transition/admit.go
    find: |
      if successor.Proposal != p.proposal {
    replace: |
      if successor.Proposal == p.proposal {
