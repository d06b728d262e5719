bug: The first complete measurement settles the claim, with other roles' jobs still to run.
scenario: inventory
edits:
  - file: kernel/inventory/protocol.go
    find: |
      result: result})
    replace: |
      result: result})
      if result.Complete {
        break
      }
