bug: The terminal receipt lists an irreversible effect that was never applied.
scenario: contention
edits:
  - file: kernel/transition/close.go
    find: |
      return p.end(view, cause, c.made&c.stuck)
    replace: |
      return p.end(view, cause, c.stuck)
