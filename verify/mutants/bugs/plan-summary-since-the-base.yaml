bug: Each summary lists the changes since the plan began.
scenario: plan
edits:
  - file: kernel/plan/gate.go
    find: |
      changes(l.promoted, l.content)
    replace: |
      changes(p.Plan.Base, l.content)
