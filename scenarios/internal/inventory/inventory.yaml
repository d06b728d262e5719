# An operator claims 72 directories and 4.2 MiB. Three roles share the one tool that measures.
name: inventory
description: A claim about a directory meets no measurement, a truncated one, and a complete one.
scenario: inventory
seeds: 101..104
faults: [none, lost_receipt, crash, unreadable, changing]
claims:
  - {name: no-violation, sum: violations, equals: 0, seeds: any}
  - {name: refused-with-no-measurement, where: {case: unmeasured}, min: claims_refused, equals: 1, seeds: any}
  - {name: refused-when-truncated, where: {case: truncated, fault: [none, lost_receipt, crash]}, min: claims_refused, equals: 1, seeds: any}
  - {name: refused-when-unreadable, where: {fault: unreadable}, min: claims_refused, equals: 1, seeds: any}
  - {name: confirmed-when-true, where: {case: confirmed, fault: [none, lost_receipt, crash]}, min: claims_confirmed, equals: 1, seeds: any}
  - {name: contradicted-when-false, where: {case: contradicted, fault: [none, lost_receipt, crash]}, min: claims_contradicted, equals: 1, seeds: any}

  # The totals are the same with the operator's figures and without them.
  - {name: stated.directories, where: {case: confirmed, fault: none}, mean: directories, equals: 72, seeds: any}
  - {name: unstated.directories, where: {case: unstated, fault: none}, mean: directories, equals: 72, seeds: any}
  - {name: stated.bytes, where: {case: confirmed, fault: none}, mean: file_bytes, equals: 4404032, seeds: any}
  - {name: unstated.bytes, where: {case: unstated, fault: none}, mean: file_bytes, equals: 4404032, seeds: any}

  - {name: no-job-is-lost, where: {case: [confirmed, contradicted, truncated, unstated]}, min: measurements, equals: 3, seeds: any}
  - {name: no-job-runs-twice, max: measurements, equals: 3, seeds: any}
