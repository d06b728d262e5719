bug: An owner's refusal is journalled as a withdrawal.
scenario: contention
edits:
  - file: kernel/transition/enact.go
    find: |
      return p.abort(outcome.Reason)
    replace: |
      return p.abort(kernel.Withdrawn)
