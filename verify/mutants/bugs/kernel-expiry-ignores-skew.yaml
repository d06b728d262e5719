bug: An expiry is checked with no allowance for a slow clock.
scenario: contention
edits:
  - file: kernel/trust.go
    find: |
      clock >= max(expires, -Never)-t.SkewBound
    replace: |
      clock >= expires
