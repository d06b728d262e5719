name: shop
noun: order
owners:
  payments:
    effects:
      charge: {undo: refund}
    deduplication: 24h
    latency: 20ms..300ms
plan: [payments.charge]
longest: {delay: 30s, outage: 2m}
