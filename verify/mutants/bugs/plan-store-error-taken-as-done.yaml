bug: A refresh that the store refused is not tried again.
scenario: plan
edits:
  - file: kernel/plan/effect.go
    find: |
      outcome.Applied() || final != "" && outcome.Reason == final
    replace: |
      outcome.Applied() || final == "" || outcome.Reason == final
