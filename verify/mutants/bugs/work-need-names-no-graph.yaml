bug: A need is not bound to its graph.
scenario: capability
edits:
  - file: kernel/work/need.go
    find: |
      Graph: l.graph.Digest(),
    replace: |
      Graph: kernel.Digest{},
