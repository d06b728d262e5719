bug: A loser ends as completed.
scenario: contention
edits:
  - file: kernel/transition/close.go
    find: |
      receipt.Ending, receipt.Winner = kernel.Superseded, cause.Winner
    replace: |
      receipt.Ending = kernel.Completed
