bug: An effect is asked for with no intent in the journal.
scenario: contention
quick: true
edits:
  - file: kernel/protocol.go
    find: |
      case intent == nil:
    replace: |
      case intent == nil && request.Resource != "":
