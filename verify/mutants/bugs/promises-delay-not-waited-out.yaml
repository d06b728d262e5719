bug: A lookup that finds nothing is believed while a request may still be on its way.
scenario: verify/mutants/worlds/short-life.yaml
edits:
  - file: kernel/settle.go
    find: |
      over := p.latest.Attempt.Deadline + delay + t.margin
    replace: |
      over := p.latest.Attempt.Deadline + t.margin
