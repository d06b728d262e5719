bug: A grant that does not hold is journalled as the approver's no.
scenario: continuation
edits:
  - file: kernel/work/attempt.go
    find: |
      a.fail(approval.Refusal, !approval.Denied)
    replace: |
      a.fail(kernel.PolicyDenied, false)
