# What each mix of promises is worth to each controller. Only the promises of payments vary.
name: weaker-owners
description: One saga under rough faults, at an owner with each of 18 mixes of deduplication, lookup and sealing.
scenario:
  format: 1
  name: weaker-owners
  noun: order
  owners:
    stock:
      effects: {hold: {undo: release}}
      deduplication: forever
      lookup: exact
      sealing: true
    payments:
      effects: {charge: {undo: refund}}
      deduplication: $deduplication
      lookup: $lookup
      sealing: $sealing
    mail:
      effects: {send: {}}
      deduplication: forever
  plan: [stock.hold, payments.charge, mail.send]
  longest: {delay: 30s, outage: 2m}
  in_doubt: allowed
seeds: 1..200
controllers: [textbook, durable, morphogenesis]
faults: rough
params:
  deduplication: [never, 1m, forever]  # an outage can outlast a minute
  lookup: [never, 10s, exact]
  sealing: [false, true]
traces: none
claims:
  - {name: kernel-violates-nothing, where: {controller: morphogenesis}, sum: violations, equals: 0, seeds: any}
  - {name: kernel-never-duplicates, where: {controller: morphogenesis}, sum: duplicates, equals: 0, seeds: any}
  - {name: kernel-leaves-no-orphan, where: {controller: morphogenesis}, sum: orphans, equals: 0, seeds: any}
  # Each of three promises settles a step by itself.
  - {name: sealing-settles, where: {controller: morphogenesis, sealing: true}, sum: in_doubt, equals: 0, seeds: any}
  - {name: lookup-settles, where: {controller: morphogenesis, lookup: [10s, exact]}, sum: in_doubt, equals: 0, seeds: any}
  - {name: lasting-keys-settle, where: {controller: morphogenesis, deduplication: forever}, sum: in_doubt, equals: 0, seeds: any}
  - {name: doubt-with-no-promise, where: {controller: morphogenesis, deduplication: never, lookup: never, sealing: false}, sum: in_doubt, at_least: 1}
  - {name: doubt-with-short-keys, where: {controller: morphogenesis, deduplication: 1m, lookup: never, sealing: false}, sum: in_doubt, at_least: 1}
  # The baselines do harm in silence.
  - {name: textbook-duplicates, where: {controller: textbook, deduplication: never}, sum: duplicates, at_least: 1}
  - {name: textbook-orphans-with-every-promise, where: {controller: textbook, deduplication: forever, lookup: exact, sealing: true}, sum: orphans, at_least: 1}
  - {name: durable-duplicates, where: {controller: durable, deduplication: [never, 1m]}, sum: duplicates, at_least: 1}
  - {name: lasting-keys-stop-duplicates, where: {deduplication: forever}, sum: duplicates, equals: 0, seeds: any}
tables:
  - name: promises
    caption: Sagas under rough faults, for each mix of the promises of one owner. Harms and doubts are totals, and requests and time are means.
    rows: [deduplication, lookup, sealing, controller]
    values:
      - {sum: duplicates, label: duplicates}
      - {sum: orphans, label: orphans}
      - {sum: in_doubt, label: in doubt}
      - {mean: requests, label: requests, digits: 1}
      - {mean: time_to_end, label: time to end, unit: s, scale: 0.001, digits: 1}
    confidence: none
  - name: harms
    caption: Total duplicates, orphans and endings in doubt under rough faults, for each mix of the promises of one owner.
    rows: [deduplication, lookup, sealing]
    columns: controller
    labels: {morphogenesis: kernel}
    values:
      - {sum: duplicates, label: dup.}
      - {sum: orphans, label: orphans}
      - {sum: in_doubt, label: doubt}
    confidence: none
