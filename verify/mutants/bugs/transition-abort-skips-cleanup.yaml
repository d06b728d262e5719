bug: An abort ends at once, as if nothing had been applied.
scenario: contention
edits:
  - file: kernel/transition/close.go
    find: |
      c := closing{view: view}
    replace: |
      if cause.Type == kernel.AbortRecord {
        return p.end(view, cause, 0)
      }
      c := closing{view: view}
