bug: Any record in the journal is taken for the claim's admission.
scenario: inventory
edits:
  - file: kernel/inventory/protocol.go
    find: |
      view.Journal.First(kernel.AdmittedRecord) == nil
    replace: |
      len(view.Journal) == 0
