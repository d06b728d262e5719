bug: A check counts whatever content it ran on.
scenario: plan
edits:
  - file: kernel/plan/exit.go
    find: |
      case result.Content != r.content:
    replace: |
      case false:
