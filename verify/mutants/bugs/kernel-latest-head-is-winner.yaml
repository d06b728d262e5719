bug: The latest head is taken for the successor, which is wrong two epochs on.
scenario: contention
edits:
  - file: kernel/head.go
    find: |
      return &l[i], true
    replace: |
      return &l[len(l)-1], true
