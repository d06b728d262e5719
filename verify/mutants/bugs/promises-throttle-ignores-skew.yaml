bug: A throttled request waits as if its clock could not move ahead meanwhile.
scenario: sagas
edits:
  - file: kernel/coordinator_try.go
    find: |
      now+max(reply.RetryAfter, 1)+t.margin
    replace: |
      now+max(reply.RetryAfter, 1)
