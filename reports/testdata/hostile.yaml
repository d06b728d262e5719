# Every name here is one that some format would rather run than show.
name: "<script>alert(1)</script> 100% \\evil{"
description: "</title><img src=x onerror=alert(2)> & $x^2$"
scenario: mission
seeds: 1..2
controllers: [minimal, morphogenesis]
demands:
  - {name: "=1+2, \"quoted\"", forecast: 1..2, need: 1..2}
  - {name: "[1pt] % _ & # $ { } ~ ^ \\", need: 2..3, forecast: 2..3}
  - {name: "../../up *é日本* `x` | it's", forecast: 2..2}
faults:
  - name: "<script>alert(3)</script>"
    rules:
      - {do: drop, what: reply, op: activate, nth: 1}
params:
  role_budget: [20, 12]
claims:
  - {name: "@SUM(A1) \\input{x} </td>", sum: report_correct, at_least: 1}
  - {name: "%", where: {demand: "=1+2, \"quoted\""}, mean: role_phase_units}
  - {name: "&", sum: duplicate_reservations, equals: 0}
