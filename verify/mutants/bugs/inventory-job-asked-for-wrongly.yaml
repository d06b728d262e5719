bug: Each job is sent with no input, so the tool refuses it and nothing is measured.
scenario: inventory
edits:
  - file: kernel/inventory/protocol.go
    find: |
      request.Input = kernel.Encode(job)
    replace: |
      request.Input = ""
