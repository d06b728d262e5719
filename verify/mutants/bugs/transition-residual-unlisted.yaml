bug: The terminal receipt leaves out the effects that cannot be undone.
scenario: contention
edits:
  - file: kernel/transition/close.go
    find: |
      return p.end(view, cause, c.made&c.stuck)
    replace: |
      return p.end(view, cause, 0)
