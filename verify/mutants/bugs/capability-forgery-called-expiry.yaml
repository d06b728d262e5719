bug: Each grant that does not hold is said to have expired.
scenario: capability
edits:
  - file: kernel/capability/effect.go
    find: |
      record.Reason = reasonOf(sought.Refusal)
    replace: |
      record.Reason = reasonOf(sought.Refusal)
      if !sought.Denied {
        record.Reason = kernel.MandateExpired
      }
