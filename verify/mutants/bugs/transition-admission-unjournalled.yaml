bug: The effects begin with no admission in the journal.
scenario: contention
edits:
  - file: kernel/transition/transition.go
    find: |
      case admitted:
    replace: |
      case admitted || len(view.Journal) > 0:
  - file: kernel/transition/admit.go
    find: |
      return kernel.Write(p.record(kernel.AdmittedRecord))
    replace: |
      return p.enact(view)
