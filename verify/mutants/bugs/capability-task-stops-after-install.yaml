bug: A task fails its item once the need is met.
scenario: capability
edits:
  - file: kernel/work/need.go
    find: |
      case acquired.Refusal != "":
    replace: |
      case acquired.Refusal != "" || acquired.Implementation.Worker != "":
