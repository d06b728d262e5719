bug: The decision's signature is checked, and the mandate's is not.
scenario: contention
edits:
  - file: kernel/trust.go
    find: |
      mandate.Signature); reason != "" {
    replace: |
      mandate.Signature); reason == UntrustedIssuer {
