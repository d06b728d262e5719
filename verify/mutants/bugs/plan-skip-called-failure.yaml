bug: A skipped check is journalled as a failed one.
scenario: plan
edits:
  - file: kernel/plan/exit.go
    find: |
      return CheckSkipped
    replace: |
      return CheckFailed
