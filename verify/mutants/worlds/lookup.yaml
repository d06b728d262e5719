# Owners that only have a lookup, which is stale.
owners:
  stock: {effects: {hold: {undo: release}}, lookup: 20s}
  payments: {effects: {charge: {undo: refund}}, lookup: 20s}
plan: [stock.hold, payments.charge]
longest: {delay: 30s, outage: 2m}
