bug: The row goes on when the workspace says that its content has changed.
scenario: plan
edits:
  - file: kernel/plan/exit.go
    find: |
      case !frozen.Applied():
    replace: |
      case false:
