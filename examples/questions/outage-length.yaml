name: outage-length
description: How long must an outage be before adapting misses work?
scenario: mission
seeds: 101..132
traces: none
controllers: [fixed, durable, morphogenesis]
demands: [burst, shrinking]
faults: reconciliation_outage
params:
  outage_phases: 1..8
claims:
  - {name: short-outages-miss-nothing, where: {outage_phases: 1..4}, min: useful_tasks, equals: 8, seeds: any}
  - {name: five-phases-miss-work, where: {controller: morphogenesis, demand: burst, outage_phases: 5}, min: useful_tasks, equals: 6}
  - {name: half-miss-at-five, where: {controller: morphogenesis, demand: burst, outage_phases: 5}, sum: report_correct, equals: 16}
  - {name: six-phases-always-do, where: {controller: morphogenesis, demand: burst, outage_phases: 6..8}, max: useful_tasks, equals: 6}
  - {name: early-need-survives-six, where: {demand: shrinking, outage_phases: 1..6}, min: useful_tasks, equals: 8, seeds: any}
  - {name: early-need-is-lost-at-seven, where: {controller: morphogenesis, demand: shrinking, outage_phases: 7..8}, max: useful_tasks, equals: 6}
  - {name: fixed-misses-nothing, where: {controller: fixed}, min: useful_tasks, equals: 8, seeds: any}
  - {name: durable-ties, where: {controller: morphogenesis}, minus: {controller: durable}, sum: useful_tasks, equals: 0, seeds: any}
  - {name: longest-harmless, where: {controller: morphogenesis, outage_phases: 1..4}, max: blocked_phases, equals: 4}
