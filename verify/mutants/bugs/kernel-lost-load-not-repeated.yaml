bug: A load of the journal that gets no answer is never sent again.
scenario: contention
edits:
  - file: kernel/coordinator.go
    find: |
      case loading, appending:
        c.load(out)
    replace: |
      case loading:
      case appending:
        c.load(out)
