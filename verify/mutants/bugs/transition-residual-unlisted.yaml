bug: The terminal receipt leaves out the effects that cannot be undone.
scenario: contention
edits:
  - file: kernel/transition/close.go
    find: |
      return p.end(cause, c.made&c.stuck)
    replace: |
      return p.end(cause, 0)
