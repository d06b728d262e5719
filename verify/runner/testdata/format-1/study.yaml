format: 1
name: format-1
scenario: mission
seeds: [124]
traces: all
controllers: [minimal, morphogenesis]
demands: [burst]
faults: [none, lost_ack]
claims:
  - {name: minimal-duplicates, where: {controller: minimal}, sum: duplicate_reservations, equals: 1}
