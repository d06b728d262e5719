bug: A steer that comes after the entry waits for the next row.
scenario: plan
edits:
  - file: kernel/plan/protocol.go
    find: |
      p.nextSteer(); pending {
    replace: |
      p.nextSteer(); pending && l.row.entry == nil {
