bug: A refused effect is tried again with no wait.
scenario: plan
edits:
  - file: kernel/plan/effect.go
    find: |
      view.Now < last.At+p.Timeout
    replace: |
      view.Now < last.At
