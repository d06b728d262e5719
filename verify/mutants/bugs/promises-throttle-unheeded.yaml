bug: A throttled request is sent again at once.
scenario: verify/mutants/worlds/sealing.yaml
edits:
  - file: kernel/coordinator_try.go
    find: |
      now+max(reply.RetryAfter, 1)+t.margin
    replace: |
      now+t.margin
