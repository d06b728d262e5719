# Owners that only seal.
owners:
  stock: {effects: {hold: {undo: release}}, sealing: true}
  payments: {effects: {charge: {undo: refund}}, sealing: true}
plan: [stock.hold, payments.charge]
longest: {delay: 30s, outage: 2m}
