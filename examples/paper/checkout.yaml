# The world of the paper's own studies. Every owner makes all three promises.
format: 1
name: checkout
noun: order
owners:
  stock:
    effects: {hold: {undo: release}}
    deduplication: forever
    lookup: exact
    sealing: true
    latency: 5ms..40ms
  payments:
    effects: {charge: {undo: refund}}
    deduplication: forever
    lookup: exact
    sealing: true
    latency: {min: 80ms, p50: 300ms, p99: 1500ms, max: 2s}
  mail:
    effects: {send: {}}
    deduplication: forever
    lookup: exact
    sealing: true
    latency: 20ms..200ms
plan: [stock.hold, payments.charge, mail.send]
workload: {sagas: 4, every: {exponential: 1s}}
longest: {delay: 30s, outage: 2m}
in_doubt: allowed
