# A study in which the seed matters, with every kind of axis and of mark in a diagram.
name: random
description: Random demand, lost replies and a crash.
scenario: mission
seeds: 1..12
traces: none
controllers: [minimal, durable, morphogenesis]
policies: [forecast, reactive]
demands:
  - {name: noisy, need_probability: 0.4, forecast_error: 0.2}
faults:
  - name: lossy
    rules:
      - {do: drop, what: reply, op: activate, probability: $loss}
  - name: crashing
    rules:
      - {do: crash, what: reply, op: activate, nth: 1}
params:
  role_budget: 40
  loss: [0.4, 0, 0.1]
claims:
  - {name: kernel-never-duplicates, where: {controller: morphogenesis}, sum: duplicate_reservations, equals: 0}
  - {name: cost, where: {controller: minimal}, mean: role_phase_units}
