name: shop
noun: order
owners:
  stock: {effects: {hold: {undo: release}}, deduplication: forever, lookup: exact, sealing: true}
  payments: {effects: {charge: {undo: refund}}, deduplication: forever, lookup: exact, sealing: true}
  courier: {effects: {book: {undo: void}}, deduplication: forever, sealing: true}
plan: [stock.hold, payments.charge, courier.book]
longest: {delay: 30s, outage: 2m}
