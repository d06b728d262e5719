bug: The decision is not checked again before the intent to commit.
scenario: contention
edits:
  - file: kernel/transition/commit.go
    find: |
      p.stopEarly(view, p.Trust.CheckApprovalTime(p.Grant, view.Now))
    replace: |
      p.stopEarly(view, "")
