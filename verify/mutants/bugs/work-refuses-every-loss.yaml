bug: Every observation of a loss is refused, as of an unknown resource.
scenario: continuation
edits:
  - file: kernel/work/continuation.go
    find: |
      case affected == nil:
    replace: |
      case affected == nil || resource != "":
