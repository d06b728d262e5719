bug: Cleanup needs a grant that still stands, so an expiry strands resources.
scenario: contention
edits:
  - file: kernel/transition/close.go
    find: |
      c.stuck = p.irreversible()
    replace: |
      if p.Trust.CheckTime(p.Grant, view.Now) != "" {
        return p.end(view, cause, c.made)
      }
      c.stuck = p.irreversible()
