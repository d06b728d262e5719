bug: Of equally good seatings, the search keeps the last.
scenario: amendment
edits:
  - file: kernel/work/seating/search.go
    find: |
      score > s.bestScore
    replace: |
      score >= s.bestScore
