bug: An amendment that does not fit is passed over, and the rest are taken.
scenario: amendment
edits:
  - file: kernel/work/seating/amendment.go
    find: |
      if refusal := p.apply(amendment); refusal != nil {
    replace: |
      if refusal := p.apply(amendment); refusal != nil && refusal.Reason != UnknownName {
