name: retry
scenario: mission
seeds: 1..4
controllers: [morphogenesis, retry]
policies: [forecast, patient]
claims:
  - {name: never-duplicates, where: {controller: retry}, sum: duplicate_reservations, equals: 0}
  - name: patience-ignores-a-false-forecast
    where: {controller: morphogenesis, policy: patient, demand: false_forecast}
    sum: recruitments
    equals: 0
