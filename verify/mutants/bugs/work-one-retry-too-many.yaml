bug: An item is tried once more than its limit allows.
scenario: retained
edits:
  - file: kernel/work/schedule.go
    find: |
      so.failures > p.Limits.Retries
    replace: |
      so.failures > p.Limits.Retries+1
