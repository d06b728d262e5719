bug: A parent gets its retained inputs first and its fresh ones last, as they completed, rather than in slot order.
scenario: retained
quick: true
edits:
  - file: kernel/work/ledger.go
    find: |
      return arguments }
    replace: |
      slices.SortStableFunc(arguments, func(a, b Argument) int {
        return map[bool]int{false: 1}[a.Retained || a.Source == nil] - map[bool]int{false: 1}[b.Retained || b.Source == nil]
      })
      return arguments }
