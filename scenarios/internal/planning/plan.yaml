# All 36 pairs of decisions at the gate of a plan of four rows. A case is the
# decision on the candidate, then the decision on the lessons.
name: plan
description: Four rows go through one contract, and the last is a gate with every pair of decisions.
scenario: plan
seeds: 101
faults: [none, late_edit, store_errors, stale_writer, replayed_approval]
claims:
  - {name: no-violation, sum: violations, equals: 0, seeds: any}
  - {name: every-row-is-verified, min: rows_verified, equals: 4, seeds: any}

  # One pair under five schedules makes all five promotions, so the other 35 make none.
  - {name: two-approvals-promote, where: {case: approve-approve}, min: promotions, equals: 1, seeds: any}
  - {name: nothing-else-promotes, sum: promotions, equals: 5}
  - {name: only-promotions-are-archived, sum: versions_archived, equals: 5}
  - {name: false-approvals-were-sent, where: {fault: replayed_approval}, min: false_rulings, equals: 5, seeds: any}

  # The rows change 2, 2, 1 and 1 stores. The second and the third each fire twice.
  - {name: no-refresh-is-lost, min: refreshes, equals: 6, seeds: any}
  - {name: no-refresh-is-doubled, max: refreshes, equals: 6, seeds: any}
  - {name: one-refire-a-row, max: mid_queries, equals: 4, seeds: any}
  - {name: flawed-attempts-stay-active, where: {fault: none}, mean: mismatches, equals: 3, seeds: any}
  - {name: edited-attempts-stay-active, where: {fault: late_edit}, minus: {fault: none}, mean: mismatches, equals: 2}
