bug: Each effect is sent with no input, so its owner refuses it.
scenario: continuation
edits:
  - file: kernel/work/attempt.go
    find: |
      request := a.Request(a.grant)
    replace: |
      request := a.grant.Request(0)
