bug: An effect that is absent for now is taken to have been refused.
scenario: contention
quick: true
edits:
  - file: kernel/coordinator_call.go
    find: |
      case Applied, Refused:
    replace: |
      case Applied, Refused, Absent:
  - file: kernel/coordinator_call.go
    find: |
      case Absent:
    replace: |
      case "":
