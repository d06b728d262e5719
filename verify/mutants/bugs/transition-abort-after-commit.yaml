bug: A transition aborts on expiry after its intent to commit, while its swap may still land.
scenario: contention
quick: true
edits:
  - file: kernel/transition/commit.go
    find: |
      case accepted == nil:
    replace: |
      case accepted == nil && p.Trust.CheckApprovalTime(p.Grant, view.Now) != "":
        return p.abort(kernel.DecisionExpired)
      case accepted == nil:
