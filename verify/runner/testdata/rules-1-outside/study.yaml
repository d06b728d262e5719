format: 1
name: rules-1-outside
scenario: mission
seeds: [1]
traces: all
controllers: [hasty]
demands: [burst]
faults: [none]
