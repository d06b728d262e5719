bug: The last request is waited out as if the clock that sent it agreed with the one that waits.
scenario: sagas
edits:
  - file: kernel/settle.go
    find: |
      over := p.latest.Attempt.Deadline + delay + t.margin
    replace: |
      over := p.latest.Attempt.Deadline + delay
