bug: The head is swapped with no intent to commit in the journal.
scenario: contention
edits:
  - file: kernel/transition/commit.go
    find: |
      return kernel.Write(p.record(kernel.CommitRecord))
    replace: |
      return p.swap(view)
