format: 1
name: rules-1
scenario: supersession
seeds: [1, 3, 40]
traces: all
controllers: [minimal]
faults:
  - {name: crashing, rules: [{do: crash, probability: 0.05, for: 1..900}, {do: drop, probability: 0.05}]}
