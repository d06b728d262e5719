# The owner of payments breaks one promise at a time, and no controller is told.
name: ablation
scenario: checkout.yaml
seeds: 1..400
controllers: [textbook, durable, morphogenesis]
faults: rough
breaks: [none, payments.deduplication=10s, payments.deduplication=never, payments.lookup=never, payments.sealing=false, payments.keeps_errors=true]
traces: none
metrics:
  - {name: harms, value: duplicates + orphans}
claims:
  - {name: intact, where: {controller: [durable, morphogenesis], break: none}, sum: violations, equals: 0}
  - {name: textbook-orphans, where: {controller: textbook, break: none}, sum: orphans, at_least: 1}
  - {name: textbook-duplicates, where: {controller: textbook, break: payments.deduplication=never}, sum: duplicates, at_least: 1}
  - {name: durable-duplicates, where: {controller: durable, break: payments.deduplication=never}, sum: duplicates, at_least: 1}
  - {name: trust, where: {controller: morphogenesis, break: payments.deduplication=never}, over: {controller: durable}, mean: duplicates,
     at_least: 1, confidence: 0.95}
  - {name: lookup-is-spare, where: {controller: morphogenesis, break: payments.lookup=never}, sum: violations, equals: 0}
  - {name: unsealed, where: {controller: morphogenesis, break: payments.sealing=false}, sum: unended, at_least: 1}
  - {name: kept-errors, where: {controller: morphogenesis, break: payments.keeps_errors=true}, sum: unended, at_least: 1}
  - {name: stuck-but-harmless, where: {controller: morphogenesis, break: [payments.sealing=false, payments.keeps_errors=true]}, sum: harms, equals: 0}
tables:
  - name: harms
    caption: "Totals under rough faults, when payments breaks one promise: duplicate effects, orphans, and orders that never end."
    rows: break
    columns: controller
    confidence: none
    labels:
      morphogenesis: kernel
      break: what is broken
      none: nothing
      payments.deduplication=10s: keys last ten seconds
      payments.deduplication=never: keys are ignored
      payments.lookup=never: no lookup
      payments.sealing=false: no sealing
      payments.keeps_errors=true: errors are kept
    values:
      - {sum: duplicates, label: dup.}
      - {sum: orphans, label: orphans}
      - {sum: unended, label: stuck}
