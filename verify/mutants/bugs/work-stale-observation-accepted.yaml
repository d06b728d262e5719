bug: An observation of a loss counts however old it is.
scenario: continuation
edits:
  - file: kernel/work/continuation.go
    find: |
      case observed.At < now-p.Limits.MaxAge, observed.At
    replace: |
      case observed.At
