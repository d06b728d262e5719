bug: A withdrawn transition ends at once, as if nothing had been applied.
scenario: contention
edits:
  - file: kernel/transition/close.go
    find: |
      c.stuck = p.irreversible()
    replace: |
      if cause.Reason == kernel.Withdrawn {
        return p.end(view, cause, c.made)
      }
      c.stuck = p.irreversible()
