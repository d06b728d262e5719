# Twelve guests at three tables of four. Each case makes its wishes, then validates the standing answer.
# To read one: morphsim replay out/amendment morphogenesis/none/moved/1
name: amendment
description: A changed wish becomes solver input, and can never touch a protected condition.
scenario: amendment
seeds: 1..2
cases: [familiar, mixed, pinned, moved, protected, contradictory, unbound, random]
faults: [none, lossy, crashing]
claims:
  # The search, with or without faults.
  - {name: seatings, where: &plain {case: [familiar, mixed]}, mean: seatings, equals: 34650, seeds: any}
  - {name: feasible, where: *plain, mean: feasible, equals: 24, seeds: any}
  - {name: keep-acquaintances-together, where: *plain, mean: familiar, equals: 2, seeds: any}
  - {name: mix-them-all, where: *plain, mean: mixed, equals: 12, seeds: any}
  - {name: pinned-feasible, where: &pinned {case: pinned}, mean: feasible, equals: 10, seeds: any}
  - {name: pinned-mixed, where: *pinned, mean: mixed, equals: 5, seeds: any}
  - {name: moved-feasible, where: &moved {case: moved}, mean: feasible, equals: 10, seeds: any}
  - {name: moved-mixed, where: *moved, mean: mixed, equals: 5, seeds: any}

  # Validation.
  - {name: earlier-answer-no-longer-validates, where: *moved, mean: answers_refused, equals: 1, seeds: any}
  - name: standing-answer-validates
    where: {case: [familiar, mixed, pinned, moved, protected, contradictory, unbound]}
    min: answers_validated
    equals: 1
    seeds: any
  - {name: validation-never-solves, where: {case: familiar}, max: solves, equals: 1, seeds: any}
  - {name: one-solve-for-each-wish, where: *moved, mean: solves, equals: 4, seeds: any}
  - {name: unrelated-item-is-kept, where: *moved, mean: kept_results, equals: 1, seeds: any}

  # Each of these is the case pinned, and then one wish that must be refused.
  - {name: bad-advice-is-refused, where: &bad {case: [protected, contradictory, unbound]}, mean: changes_refused, equals: 1, seeds: any}
  - {name: refusal-makes-no-search, where: *bad, max: solves, equals: 3, seeds: any}
  - {name: refusal-leaves-the-problem, where: *bad, mean: feasible, equals: 10, seeds: any}
  - {name: good-advice-is-not-refused, where: *moved, max: changes_refused, equals: 0, seeds: any}

  - {name: faults-fire, where: {fault: [lossy, crashing]}, sum: fault_exposed, at_least: 16}
  - {name: nothing-is-violated, sum: violations, equals: 0, seeds: any}
