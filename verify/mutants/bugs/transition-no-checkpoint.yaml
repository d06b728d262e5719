bug: A resource is removed with no checkpoint.
scenario: contention
edits:
  - file: kernel/transition/close.go
    find: |
      func(s *step) *kernel.Request { return s.checkpoint },
    replace: ""
