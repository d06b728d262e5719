bug: A task compares only the mission of a grant with its own scope.
scenario: continuation
edits:
  - file: kernel/work/approval.go
    find: |
      case proposal.Scope != a.Scope:
    replace: |
      case proposal.Scope.Mission != a.Scope.Mission:
