bug: A signature from an issuer that is not configured passes unchecked.
scenario: authority
edits:
  - file: kernel/trust.go
    find: |
      return UntrustedIssuer
    replace: |
      return ""
