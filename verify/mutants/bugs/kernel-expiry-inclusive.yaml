bug: A grant still holds at the moment of its expiry.
scenario: contention
runs: 100000
edits:
  - file: kernel/trust.go
    find: |
      clock >= expires-t.SkewBound
    replace: |
      clock > expires-t.SkewBound
