bug: The budget is released before the resources are removed.
scenario: contention
quick: true
edits:
  - file: kernel/transition/close.go
    find: |
      removeResource,
      undoOther,
    replace: |
      undoOther,
      removeResource,
