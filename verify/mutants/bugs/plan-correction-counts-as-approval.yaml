bug: An approval with a correction promotes.
scenario: plan
edits:
  - file: kernel/plan/gate.go
    find: |
      first.Choice != Approve ||
    replace: |
      first.Choice != Approve && first.Choice != ApproveWithCorrection ||
