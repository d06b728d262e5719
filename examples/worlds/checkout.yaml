# A checkout. The card processor keeps a key for a day and stores a 500 under it, so
# asking again cannot settle an error: only its lookup can, and that may lag.
format: 1
name: checkout
noun: order
owners:
  stock:
    effects:
      hold: {undo: release, capacity: 2}  # the last two on the shelf
    deduplication: forever
    lookup: exact
    sealing: true
  payments:
    effects:
      charge:
        route: POST /v1/charges
        undo: {name: refund, route: POST /v1/refunds}
    deduplication: 24h
    keeps_errors: true
    lookup: 1m
    latency: {min: 80ms, p50: 300ms, p99: 1500ms, max: 2s}
  mail:
    effects:
      send: {}
    deduplication: 24h
plan: [stock.hold, payments.charge, mail.send]
workload: {sagas: 3, every: 50ms..2s}
longest: {delay: 30s, outage: 5m}
