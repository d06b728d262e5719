format: 1
name: rules-1-blocked
scenario: mission
seeds: [1..4]
traces: none
controllers: [durable]
demands:
  - {name: noisy, need_probability: 0.5, forecast_error: 0.3}
faults:
  - {name: blinding, rules: [{do: blind, what: reply, probability: 0.2, for: 1..3000}, {do: drop, probability: 0.2}, {do: crash, probability: 0.03, for: 1..1500}]}
