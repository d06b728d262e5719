# Owners whose keys an outage can outlast.
owners:
  stock: {effects: {hold: {undo: release}}, deduplication: 1m, lookup: exact}
  payments: {effects: {charge: {undo: refund}}, deduplication: 1m, lookup: exact}
plan: [stock.hold, payments.charge]
longest: {delay: 30s, outage: 2m}
