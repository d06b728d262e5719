bug: A resource is removed with no fence.
scenario: contention
edits:
  - file: kernel/transition/close.go
    find: |
      func(s *step) *kernel.Request { return s.fence },
    replace: ""
