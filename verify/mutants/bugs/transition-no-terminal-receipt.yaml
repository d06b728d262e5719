bug: A transition stops with no terminal receipt.
scenario: contention
edits:
  - file: kernel/transition/close.go
    find: |
      return kernel.Write(record)
    replace: |
      return kernel.End("")
