bug: A removal that must wait for a job is taken to have been refused.
scenario: contention
edits:
  - file: kernel/coordinator_call.go
    find: |
      case Applied, Refused:
    replace: |
      case Applied, Refused, NotYet:
  - file: kernel/coordinator_call.go
    find: |
      case NotYet:
        c.activity = deferred
    replace: ""
