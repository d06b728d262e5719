bug: A worker is asked before the invocation is journalled.
scenario: retained
edits:
  - file: kernel/work/schedule.go
    find: |
      case ready:
    replace: |
      case ready:
        invocation := p.invoke(item)
        request := &kernel.Request{To: invocation.Worker, Op: Compute, Scope: p.Scope, Input: kernel.Encode(invocation)}
        if _, answered := view.Answer(request); !answered && !item.Effect {
          return kernel.Ask(request), true
        }
