name: forecast-error
description: How wrong must a forecast be before reactive beats it?
scenario: mission
seeds: 1..400
traces: none
controllers: morphogenesis
policies: [forecast, reactive]
demands:
  - {name: random, need_probability: 0.3, forecast_error: $forecast_error}
faults: none
params:
  forecast_error: 0..0.5 step 0.05
  idle_phases: 1..2
claims:
  # Cost: reactive minus forecast, in role-phase units a mission.
  - name: dearer-when-exact
    where: {policy: reactive, forecast_error: 0, idle_phases: 1}
    minus: {policy: forecast}
    mean: role_phase_units
    at_least: 0
  - name: cheaper-at-a-tenth
    where: {policy: reactive, forecast_error: 0.1, idle_phases: 1}
    minus: {policy: forecast}
    mean: role_phase_units
    at_most: 0
  - name: patient-dearer
    where: {policy: reactive, forecast_error: 0.35, idle_phases: 2}
    minus: {policy: forecast}
    mean: role_phase_units
    at_least: 0
  - name: patient-cheaper
    where: {policy: reactive, forecast_error: 0.5, idle_phases: 2}
    minus: {policy: forecast}
    mean: role_phase_units
    at_most: 0

  # Missions finished, as a share.
  - {name: reactive-always-finishes, where: {policy: reactive}, min: report_correct, equals: 1, seeds: any}
  - {name: exact-forecast-finishes, where: {policy: forecast, forecast_error: 0}, mean: report_correct, equals: 0.89}
