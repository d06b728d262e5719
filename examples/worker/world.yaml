# A checkout whose owners keep their keys for ever, and honour an undo that overtakes its request.
name: checkout
noun: order
owners:
  stock: {effects: {hold: {undo: release}}, deduplication: forever, sealing: true}
  payments: {effects: {charge: {undo: refund}}, deduplication: forever, sealing: true}
  courier: {effects: {book: {undo: void}}, deduplication: forever, sealing: true}
plan: [stock.hold, payments.charge, courier.book]
longest: {delay: 1s, outage: 1500ms}
patience: 10s
