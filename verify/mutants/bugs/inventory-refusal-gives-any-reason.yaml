bug: A claim whose grant does not hold is refused as if the grant had expired.
scenario: inventory
edits:
  - file: kernel/inventory/protocol.go
    find: |
      Standing: Refused, Reason: reason}
    replace: |
      Standing: Refused, Reason: kernel.MandateExpired}
