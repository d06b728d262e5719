bug: A later pass excuses a skipped check.
scenario: plan
edits:
  - file: kernel/plan/exit.go
    find: |
      return CheckSkipped
    replace: |
      continue
