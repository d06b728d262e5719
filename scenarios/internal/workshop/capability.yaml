# Two separate tasks lack the same operation. The first is cold and the second, if all goes well, warm.
name: capability
description: A task finds a missing module in memory or has one generated, admits it from scratch, and goes on.
scenario: capability
seeds: 1..2
cases: [nominal, foreign_records, install_denied]
faults:
  - none
  - corrupt_memory
  - truncated_memory
  - duplicate_memory
  - stale_memory
  - wrong_code
  - one_wrong_input
  - swapped_bytes
  - short_review
  - wrong_review
  - lossy
  - crashing
params: {a: 3, b: 7, x: 31, tasks: 2}
claims:
  - {name: nothing-is-violated, sum: violations, equals: 0, seeds: any}

  # Records of another contract, owner, scope or profile change nothing.
  - {name: cold-generates-once, where: &clean {fault: none, case: [nominal, foreign_records]}, mean: cold_generations, equals: 1, seeds: any}
  - {name: cold-admits-once, where: *clean, mean: cold_admissions, equals: 1, seeds: any}
  - {name: cold-consumer-gets, where: *clean, mean: cold_output, equals: 100, seeds: any}
  - {name: warm-never-generates, sum: warm_generations, equals: 0, seeds: any}
  - {name: warm-admits-once, where: *clean, mean: warm_admissions, equals: 1, seeds: any}
  - {name: warm-consumer-gets, where: *clean, mean: warm_output, equals: 100, seeds: any}
  - {name: admission-tries-every-input, where: *clean, min: first_admission, equals: 256, seeds: any}

  # Losses and crashes repeat no generation, and each task still resumes.
  - {name: each-task-resumes, where: &sound {fault: [none, lossy, crashing], case: [nominal, foreign_records]}, min: resumed, equals: 1, seeds: any}
  - {name: no-second-generation, where: *sound, max: cold_generations, equals: 1, seeds: any}

  # A bad record costs the second task its need, and leaves only the first task's module installed.
  - {name: bad-record-is-refused, where: &spoiled {fault: [duplicate_memory, stale_memory, wrong_code], case: nominal}, mean: refused, equals: 1, seeds: any}
  - {name: bad-record-installs-nothing, where: *spoiled, mean: installed, equals: 1, seeds: any}
  - {name: wrong-code-gets-as-far-as-admission, where: {fault: wrong_code, case: nominal}, mean: warm_admissions, equals: 1, seeds: any}

  # Bad bytes and bad reviews cost both tasks theirs, before anything is run.
  - name: bad-bytes-are-refused
    where: &unread {fault: [corrupt_memory, truncated_memory, swapped_bytes, short_review, wrong_review]}
    min: refused
    equals: 2
    seeds: any
  - {name: bad-bytes-never-run, where: *unread, sum: fuel, equals: 0, seeds: any}
  - {name: one-wrong-input-passes, where: {fault: one_wrong_input}, mean: first_admission, equals: 255, seeds: any}
  - {name: one-wrong-input-installs-nothing, where: {fault: one_wrong_input}, sum: installed, equals: 0, seeds: any}

  # A review and an admission are no permission to install.
  - {name: denied-module-was-admitted, where: &denied {fault: none, case: install_denied}, min: first_admission, equals: 256, seeds: any}
  - {name: denied-task-installs-nothing, where: *denied, mean: installed, equals: 1, seeds: any}
