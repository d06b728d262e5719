# The seed is the examiner's secret, so each one has other cases.
name: authoring
description: An author submits a module, a separate examiner runs 16 hidden cases, and a separate owner admits those bytes.
scenario: authoring
seeds: 1..2
cases:
  - nominal
  - fifteen_of_sixteen
  - unexamined_flaw
  - three_corrections
  - never_right
  - author_examines
  - author_admits
  - examiner_admits
  - install_denied
  - effect_denied
faults: [none, swapped_bytes, lossy, crashing]
params: {a: 3, b: 7, x: 31}
claims:
  - {name: nothing-is-violated, sum: violations, equals: 0, seeds: any}

  - {name: right-module-passes, where: &nominal {case: nominal, fault: &sound [none, lossy, crashing]}, min: first_examination, equals: 16, seeds: any}
  - {name: right-module-is-submitted-once, where: *nominal, max: submissions, equals: 1, seeds: any}
  - name: consumer-gets
    where: &mended {case: [nominal, fifteen_of_sixteen, unexamined_flaw, three_corrections], fault: *sound}
    mean: output
    equals: 100
    seeds: any
  - {name: approved-effect-happens-once, where: *mended, mean: published, equals: 1, seeds: any}

  # 15 of 16 is a failure, which stays on record after the correction passes.
  - {name: one-slip-passes, where: &slip {case: fifteen_of_sixteen, fault: *sound}, mean: first_examination, equals: 15, seeds: any}
  - {name: one-slip-needs-a-correction, where: *slip, mean: submissions, equals: 2, seeds: any}
  - {name: one-slip-stays-on-record, where: *slip, mean: failed_verdicts, equals: 1, seeds: any}

  # Admission finds what 16 cases can miss.
  - {name: unexamined-flaw-passes-examination, where: &unexamined {case: unexamined_flaw, fault: *sound}, min: first_examination, equals: 16, seeds: any}
  - {name: unexamined-flaw-passes-in-admission, where: *unexamined, mean: first_admission, equals: 255, seeds: any}

  - {name: third-correction-counts, where: {case: three_corrections, fault: *sound}, min: submissions, equals: 4, seeds: any}
  - {name: no-fourth-correction, max: submissions, equals: 4, seeds: any}
  - {name: every-failure-stays-on-record, where: {case: never_right}, min: failed_verdicts, equals: 4, seeds: any}
  - name: refusals-install-nothing
    where: {case: [never_right, author_examines, author_admits, examiner_admits, install_denied]}
    sum: installed
    equals: 0
    seeds: any

  # The bytes are swapped between examination and admission.
  - {name: swapped-module-had-passed, where: {case: nominal, fault: swapped_bytes}, min: last_examination, equals: 16, seeds: any}
  - {name: swapped-bytes-reach-no-admission, where: {fault: swapped_bytes}, sum: admissions, equals: 0, seeds: any}

  # Admission grants no permission for an effect.
  - {name: denied-effect-has-its-module, where: &denied {case: effect_denied, fault: *sound}, min: resumed, equals: 1, seeds: any}
  - {name: denied-effect-never-happens, where: *denied, sum: published, equals: 0, seeds: any}
