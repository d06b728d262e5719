bug: A review of one module lets another be read.
scenario: capability
edits:
  - file: kernel/capability/stage.go
    find: |
      case review.Subject != subject: step = c.refuse(WrongReview)
    replace: |
      case review.Subject != subject:
        review.Subject = subject
