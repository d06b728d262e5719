# A booking whose owners keep their keys for ever, and do not seal: a request may land after its own undo.
name: trip
noun: trip
owners:
  hotel: {effects: {book: {undo: cancel}}, deduplication: forever, lookup: exact}
  payments: {effects: {charge: {undo: refund}}, deduplication: forever, lookup: exact}
plan: [hotel.book, payments.charge]
longest: {delay: 2s, outage: 2s}
patience: 1m
faults: [drop, delay, crash, partition, down, fail, jam, cancel, refuse, hold]
