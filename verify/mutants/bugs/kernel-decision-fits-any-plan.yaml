bug: A decision is not held to the digest of the proposal.
scenario: authority
edits:
  - file: kernel/trust.go
    find: |
      case decision.Proposal != g.Proposal.Digest():
    replace: |
      case false:
