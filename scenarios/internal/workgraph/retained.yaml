# The parent is 1,000 × left + right, at first of 7 and 11. A case names the child that changes: within
# its revision it runs again, and across two it gets the input 13.
# To read one: morphsim replay out/retained morphogenesis/none/left_across/1
name: retained
description: A parent consumes one child's retained result beside the other's fresh one, in slot order.
scenario: retained
seeds: 1..2
cases: [left_within, right_within, left_across, right_across, random]
faults: [none, lossy, crashing]
claims:
  # With or without faults.
  - {name: two-new-results, where: &fixed {case: [left_within, right_within, left_across, right_across]}, mean: new_results, equals: 2, seeds: any}
  - {name: never-more-new-results, where: *fixed, max: new_results, equals: 2, seeds: any}
  - {name: one-consumption, where: *fixed, mean: consumptions, equals: 1, seeds: any}
  - {name: retained-child-is-not-run, where: *fixed, max: runs_after, equals: 2, seeds: any}
  - {name: retained-child-is-not-charged, where: *fixed, max: spent_after, equals: 2, seeds: any}

  # A twin task's equal result, and six that differ from the record in one field each.
  - {name: other-results-are-refused, where: *fixed, mean: changes_refused, equals: 7, seeds: any}
  - {name: the-true-result-is-accepted, where: *fixed, mean: changes_made, equals: 1, seeds: any}

  # When the left child changes, it completes last and still fills the first slot.
  - {name: within-one-revision, where: &within {case: [left_within, right_within]}, max: revision, equals: 0, seeds: any}
  - {name: across-two, where: {case: [left_across, right_across]}, mean: revision, equals: 1, seeds: any}
  - {name: parent-within, where: *within, mean: parent, equals: 7011, seeds: any}
  - {name: parent-after-left, where: {case: left_across}, mean: parent, equals: 13011, seeds: any}
  - {name: parent-after-right, where: {case: right_across}, mean: parent, equals: 7013, seeds: any}

  - {name: nothing-is-violated, sum: violations, equals: 0, seeds: any}
