bug: A graph of exactly as many items as there may be is refused.
scenario: retained
edits:
  - file: kernel/work/validate.go
    find: |
      if len(g.Items) > MaxItems {
    replace: |
      if len(g.Items) >= MaxItems {
