# Proposals race for the head of each of two tenants, in each of three rounds.
name: contention
description: Two to eight proposals race for each head, while messages are lost or coordinators crash.
scenario: contention
seeds: 1..8
controllers: [minimal, durable, morphogenesis]
faults: [none, lossy, crashing]
params:
  proposals: 2..8 step 2
  epochs: 3
  tenants: 2
claims:
  - {name: kernel-violates-nothing, where: &kernel {controller: morphogenesis}, sum: violations, equals: 0, seeds: any}
  - {name: kernel-never-duplicates, where: *kernel, sum: duplicate_effects, equals: 0, seeds: any}
  - {name: kernel-leaves-nothing-over, where: *kernel, sum: effects_left_over, equals: 0, seeds: any}

  # Faults can keep a round open until the next begins, and the two then share one head.
  - {name: every-round-has-a-winner-without-faults, where: {fault: none}, min: accepted_successors, equals: 6, seeds: any}
  - {name: no-more-heads-than-rounds, max: accepted_successors, equals: 6, seeds: any}
  - {name: faults-fire-in-every-run, where: {fault: [lossy, crashing]}, min: fault_exposed, equals: 1}

  # The competent baseline is as safe here, and the one with no journal is not.
  - {name: durable-violates-nothing, where: {controller: durable}, sum: violations, equals: 0, seeds: any}
  - {name: minimal-duplicates, where: &faulty {controller: minimal, fault: [lossy, crashing]}, sum: duplicate_effects, at_least: 1}
  - {name: minimal-leaves-effects-over, where: *faulty, sum: effects_left_over, at_least: 1}

  # What losing costs.
  - {name: kernel-loser-effects, where: *kernel, mean: loser_effects}
  - {name: kernel-loser-effects-over-durable, where: *kernel, minus: {controller: durable}, mean: loser_effects}
  - {name: kernel-time-to-close, where: *kernel, mean: time_to_close}
  - {name: kernel-time-to-close-over-durable, where: *kernel, minus: {controller: durable}, mean: time_to_close}
