bug: A receipt settles a request, whichever owner it names.
scenario: contention
edits:
  - file: kernel/journal.go
    find: |
      r.Owner == request.To
    replace: |
      true
