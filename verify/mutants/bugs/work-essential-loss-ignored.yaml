bug: An item runs without a resource that it declares essential.
scenario: continuation
edits:
  - file: kernel/work/schedule.go
    find: |
      return use.Essential && slices
    replace: |
      return false && use.Essential && slices
