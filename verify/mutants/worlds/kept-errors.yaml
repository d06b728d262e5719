# Owners that store an error under its key for ever.
owners:
  stock: {effects: {hold: {undo: release}}, deduplication: forever, keeps_errors: true, lookup: exact}
  payments: {effects: {charge: {undo: refund}}, deduplication: forever, keeps_errors: true, lookup: exact}
plan: [stock.hold, payments.charge]
longest: {delay: 30s, outage: 2m}
