# How long an order takes to commit, and what a journal adds to that.
name: commit
scenario: checkout.yaml
seeds: 1..400
controllers: [textbook, durable, morphogenesis]
faults: [none, lossy, crashing, rough]
traces: none
metrics:
  # An order that is undone never commits, so it is an unfinished sample.
  - {name: time_to_commit, from: saga_start, to: {kind: saga_ended, ending: done}, per: saga}
claims:
  - {name: orders, max: sagas, equals: 4}
  - {name: all-end, sum: unended, equals: 0}
  - {name: rough-undone, where: {fault: rough}, sum: undone, at_least: 1}
  - {name: journals-commit-all, where: {controller: [durable, morphogenesis], fault: [none, lossy, crashing]}, unfinished: time_to_commit, equals: 0}
  - {name: journals-violate-nothing, where: {controller: [durable, morphogenesis]}, sum: violations, equals: 0}
  - {name: textbook-orphans, where: {controller: textbook}, sum: orphans, at_least: 1}
  - {name: calm, where: {controller: morphogenesis, fault: none}, over: {controller: textbook}, p50: time_to_commit,
     within: 0.1, confidence: 0.95, family: times}
  - {name: lossy-median, where: {controller: morphogenesis, fault: lossy}, over: {controller: textbook}, p50: time_to_commit,
     at_least: 2, confidence: 0.95, family: times}
  - {name: crashing-median, where: {controller: morphogenesis, fault: crashing}, over: {controller: textbook}, p50: time_to_commit,
     at_least: 5, confidence: 0.95, family: times}
  - {name: lossy-tail, where: {controller: morphogenesis, fault: lossy}, over: {controller: textbook}, p95: time_to_commit,
     at_least: 1, at_most: 2, confidence: 0.95, family: times}
  - {name: crashing-tail, where: {controller: morphogenesis, fault: crashing}, over: {controller: textbook}, p95: time_to_commit,
     at_least: 1, at_most: 2, confidence: 0.95, family: times}
  - {name: shorter-tail, where: {controller: morphogenesis, fault: lossy}, over: {controller: durable}, p95: time_to_commit,
     at_most: 1, confidence: 0.95, family: times}
  - {name: fewer-requests, where: {controller: morphogenesis, fault: lossy}, over: {controller: durable}, mean: requests,
     at_most: 1, confidence: 0.95, family: times}
tables:
  - name: times
    caption: Time to commit, and calls to owners in a run.
    rows: [fault, controller]
    labels: {morphogenesis: kernel, fault: faults}
    values:
      - {p50: time_to_commit, label: median, unit: s, scale: 0.001, digits: 2}
      - {p95: time_to_commit, label: 95th percentile, unit: s, scale: 0.001, digits: 1}
      - {mean: requests, label: calls, digits: 1}
figures:
  - name: tail
    caption: The distribution of the time to commit under loss.
    cdf: time_to_commit
    where: {fault: lossy}
    series: controller
    labels: {morphogenesis: kernel}
    label: time to commit
    unit: s
    scale: 0.001
