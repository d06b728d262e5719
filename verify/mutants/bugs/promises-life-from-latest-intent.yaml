bug: An identity's life is counted from its latest intent.
scenario: verify/mutants/worlds/short-life.yaml
edits:
  - file: kernel/settle.go
    find: |
      last := p.lastRepeat(began)
    replace: |
      last := p.lastRepeat(p.latest.Attempt.At)
  - file: kernel/settle.go
    find: |
      p.latest.Attempt.Deadline), p.lastRepeat(began))
    replace: |
      p.latest.Attempt.Deadline), p.lastRepeat(p.Now))
