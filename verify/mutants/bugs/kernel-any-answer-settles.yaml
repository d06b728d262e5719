bug: An answer about one operation settles whichever call is in flight at that owner.
scenario: contention
edits:
  - file: kernel/message.go
    find: |
      case a.To != b.To || a.Operation != b.Operation:
    replace: |
      case a.To != b.To || (a.Operation == "") != (b.Operation == ""):
  - file: kernel/coordinator_call.go
    find: |
      if reply.Outcome == Applied && request.Operation != "" && !reply.Receipt.Answers(request) {
    replace: |
      if false {
