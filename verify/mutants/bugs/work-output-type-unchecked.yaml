bug: A worker's output is taken whatever its type.
scenario: retained
edits:
  - file: kernel/work/attempt.go
    find: |
      return port.Type == value.Type && fits(value.Data) })
    replace: |
      return fits(value.Data) })
