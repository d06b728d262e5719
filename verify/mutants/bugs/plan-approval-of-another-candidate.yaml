bug: A ruling counts for any candidate of its row.
scenario: plan
edits:
  - file: kernel/plan/ruling.go
    find: |
      ruling.Offer != *p.ledger.row.offer
    replace: |
      ruling.Offer.Row != p.ledger.row.offer.Row
