# The world of the catalogue. Each owner leaves a saga one way to settle a step in doubt.
format: 1
name: shop
noun: order
owners:
  stock:
    effects: {hold: {undo: release}}
    deduplication: forever
    lookup: exact
    sealing: true
  payments:                 # ask again
    effects: {charge: {undo: refund}}
    deduplication: forever
    lookup: 2s
  courier:                  # seal, since an outage can outlast a key
    effects: {book: {undo: recall}}
    deduplication: 1m
    sealing: true
  mail:
    effects: {send: {}}
    deduplication: forever
plan: [stock.hold, payments.charge, courier.book, mail.send]
longest: {delay: 30s, outage: 2m}
faults: all
