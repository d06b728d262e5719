# One plan of five rows: recruit, acquire, continue, measure, and a gate.
name: programme
description: A plan whose rows use every protocol of the kernel, on one store.
scenario: programme
seeds: 101..104
faults: [none, late_edit, store_errors, stale_writer, replayed_approval, crash_each_write, lossy, crashing]
claims:
  - {name: no-violation, sum: violations, equals: 0, seeds: any}
  - {name: every-row-is-verified, min: rows_verified, equals: 5, seeds: any}
  - {name: the-gate-promotes, min: promotions, equals: 1, seeds: any}
  - {name: the-gate-promotes-once, max: promotions, equals: 1, seeds: any}
  - {name: the-rival-is-superseded, min: superseded, at_least: 1, seeds: any}
  - {name: nothing-is-left-over, sum: effects_left_over, equals: 0, seeds: any}
  - {name: the-wishes-amend-the-problem, min: amendments, at_least: 2, seeds: any}
  - {name: one-module-is-installed, mean: modules_installed, equals: 1, seeds: any}
  - {name: the-loss-is-survived, min: continuations, at_least: 1, seeds: any}
  - {name: a-child-is-retained, min: retentions, at_least: 1, seeds: any}
  - {name: the-inventory-is-complete, min: directories, equals: 72, seeds: any}
