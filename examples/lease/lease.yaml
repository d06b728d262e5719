name: lease
description: What a fencing token buys when writes are slow.
scenario: lease
seeds: 1..20
controllers: [trusting, fencing]
faults: [none, slow]
params: {clients: 2..3}
conformance: true
claims:
  - {name: fencing-is-safe, where: {controller: fencing}, sum: violations, equals: 0, seeds: any}
  - {name: fencing-refuses-slow-writes, where: {controller: fencing, fault: slow}, sum: refused, at_least: 1}
  - {name: trusting-is-not-safe, where: {controller: trusting, fault: slow}, sum: violations, at_least: 1}
  - {name: all-write-without-faults, where: {fault: none, clients: 3}, min: accepted, equals: 3, seeds: any}
