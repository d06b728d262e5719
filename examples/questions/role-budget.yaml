name: role-budget
description: At which role budget does minimal stop failing?
scenario: mission
seeds: 101..132
traces: none
controllers: [fixed, minimal, morphogenesis]
demands: [stable, burst, shrinking, false_forecast]
faults: lost_ack
params:
  role_budget: 8..20
claims:
  - {name: minimal-still-fails, where: {controller: minimal, role_budget: 16, demand: shrinking}, max: report_correct, equals: 0}
  - {name: minimal-stops-failing, where: {controller: minimal, role_budget: 17..20}, min: report_correct, equals: 1, seeds: any}
  - {name: minimal-needs, where: {controller: minimal}, max: role_phase_units, equals: 17}
  - {name: kernel-stops-failing, where: {controller: morphogenesis, role_budget: 10..20}, min: report_correct, equals: 1, seeds: any}
  - {name: kernel-needs, where: {controller: morphogenesis}, max: role_phase_units, equals: 10}
  - {name: fixed-needs, where: {controller: fixed}, max: role_phase_units, equals: 16}
