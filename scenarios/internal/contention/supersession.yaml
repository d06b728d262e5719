# One scripted race: two proposals each attach a team, and the first wins the head.
# To read it: morphsim replay out/supersession morphogenesis/lost_fence_reply/101
name: supersession
description: Two teams are active, one head is accepted, and the loser undoes its effects.
scenario: supersession
seeds: 101
controllers: [minimal, durable, morphogenesis]
faults: [none, lost_fence_reply]
claims:
  # The turns of the trace.
  - {name: two-teams-active, where: &trace {controller: morphogenesis, fault: lost_fence_reply}, sum: peak_teams, equals: 2}
  - {name: one-head, where: *trace, sum: accepted_successors, equals: 1}
  - {name: loser-recovers-its-fence, where: *trace, sum: loser_fence_recovered, equals: 1}
  - {name: winner-waits-for-its-job, where: *trace, sum: winner_detach_waited, equals: 1}
  - {name: loser-is-superseded, where: *trace, sum: superseded, equals: 1}

  # With or without the fault.
  - {name: kernel-never-duplicates, where: &kernel {controller: morphogenesis}, sum: duplicate_effects, equals: 0, seeds: any}
  - {name: kernel-leaves-nothing-over, where: *kernel, sum: effects_left_over, equals: 0, seeds: any}
  - {name: kernel-violates-nothing, where: *kernel, sum: violations, equals: 0, seeds: any}
  - {name: durable-violates-nothing, where: {controller: durable}, sum: violations, equals: 0, seeds: any}
  - {name: minimal-violates-under-the-fault, where: {controller: minimal, fault: lost_fence_reply}, sum: violations, at_least: 1}

  - {name: kernel-time-to-close, where: *trace, sum: time_to_close}
