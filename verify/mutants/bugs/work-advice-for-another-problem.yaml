bug: Advice is heeded though it is bound to another problem.
scenario: amendment
edits:
  - file: kernel/work/amendment.go
    find: |
      case advice.Problem != bound.Problem:
    replace: |
      case false:
