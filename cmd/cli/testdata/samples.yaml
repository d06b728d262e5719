name: tails
description: How long a proposal takes to win, and what that costs.
scenario: contention
seeds: 1..12
controllers: [durable, morphogenesis]
faults:
  - none
  - name: slow
    rules:
      - {do: delay, for: {min: 0, p50: 1, p99: 12, max: 30}}
      - {do: down, who: [budget, team], at: 10..60, for: {exponential: 20}}
params: {proposals: [1, 2, 4], epochs: 2, tenants: 1}
metrics:
  - {name: seals, count: {kind: seal}}
  - {name: appends, count: {kind: send, what: request, op: [append, swap]}}
  - {name: cost, value: appends + 5 * loser_effects}
  - {name: waste, value: loser_effects / transitions}
  - {name: time_to_win, from: {kind: launch}, to: {kind: swap}, per: proposal}
claims:
  - {name: tail, where: {controller: morphogenesis}, p95: time_to_win, at_most: 400}
  - {name: cheaper, where: {controller: morphogenesis}, over: {controller: durable}, mean: cost, at_most: 2, confidence: 0.95}
  - {name: ours, where: {controller: morphogenesis, fault: slow}, mean: cost}
tables:
  - {name: main, rows: fault, columns: controller, mean: cost, digits: 1, labels: {morphogenesis: Ours}, order: {controller: morphogenesis}}
  - name: times
    rows: [fault, proposals]
    columns: controller
    width: 6in
    values:
      - {p50: time_to_win, label: median, unit: ticks}
      - {mean: waste, label: waste, scale: 100, unit: "%", digits: 0}
figures:
  - {name: tail, cdf: time_to_win, series: controller, unit: ticks}
  - {name: sweep, x: proposals, mean: cost, series: controller, panels: fault, log: x}
  - {name: faults, x: fault, p90: time_to_win, series: controller, log: y, width: 12cm}
