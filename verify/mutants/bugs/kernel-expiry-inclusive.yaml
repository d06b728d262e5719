bug: A grant still holds at the moment of its expiry.
scenario: contention
runs: 100000
edits:
  - file: kernel/trust.go
    find: |
      clock >= max(expires, -Never)-t.SkewBound
    replace: |
      clock > max(expires, -Never)-t.SkewBound
