# Owners that promise nothing.
owners:
  stock: {effects: {hold: {undo: release}}}
  payments: {effects: {charge: {undo: refund}}}
plan: [stock.hold, payments.charge]
longest: {delay: 30s, outage: 2m}
in_doubt: allowed
