bug: Whoever decides on the candidate may also decide on the lessons.
scenario: plan
edits:
  - file: kernel/plan/ruling.go
    find: |
      return p.Trust.Verifies(p.Plan.LessonsDecider.Key, ruling.Digest(), ruling.Signature)
    replace: |
      return p.Trust.Verifies(p.Plan.LessonsDecider.Key, ruling.Digest(), ruling.Signature) ||
        p.Trust.Verifies(p.Plan.CandidateDecider.Key, ruling.Digest(), ruling.Signature)
