# A morphsim study. It runs as it is:
#
#   morphsim run study.yaml --dry-run    count the cells and runs
#   morphsim run study.yaml              write the bundle out/lossy-replies
#
# The grid is the product of the axes, and each cell runs once for each seed.
# An axis that is left out takes the scenario's default. `morphsim list mission`
# shows every name that can stand here.
name: lossy-replies
description: What do lost replies cost each controller?
scenario: mission

# An inclusive range, a number, or a list of either.
seeds: 1..20

# The traces to store: all, failed (the runs with a violation) or none.
# Any run can be made again with `morphsim replay`, stored or not.
traces: all

controllers: [minimal, durable, morphogenesis]

# When a specialist is wanted. Add reactive to compare it with the forecast.
policies: [forecast]

demands:
  # A built-in demand.
  - burst
  # Two windows of phases: what the controller is told, and what happens.
  - {name: late, forecast: 3..4, need: 4..5}
  # Each phase needs a specialist by chance, and its forecast is wrong by chance.
  - {name: noisy, need_probability: 0.3, forecast_error: 0.1}

faults:
  # The built-in faults are none, lost_ack and reconciliation_outage.
  - name: lossy
    rules:
      - {do: drop, what: reply, op: activate, probability: $loss}

# Each param is an axis: a number, a range or a list. It is one of the
# scenario's, or one of your own that a demand or a rule uses as $name.
params:
  role_budget: 24
  loss: 0..0.4 step 0.2

# A claim is a sum, mean, median, min or max of a metric, with a bound: equals,
# at_least or at_most. If one is false, `morphsim run` exits 1.
claims:
  # With `seeds: any`, a claim is also evaluated under --seeds. Without it, a
  # claim is about the seeds above and no others.
  - name: kernel-violates-nothing
    where: {controller: morphogenesis}
    sum: violations
    equals: 0
    seeds: any

  - name: kernel-never-duplicates
    where: {controller: morphogenesis}
    sum: duplicate_reservations
    equals: 0
    seeds: any

  # With minus, the value is a difference between two selections.
  # With no bound, a claim only names a value, for a report or a paper.
  - name: extra-cost-of-retrying-blindly
    where: {controller: minimal, loss: 0.4}
    minus: {controller: morphogenesis}
    mean: role_phase_units
    seeds: any
