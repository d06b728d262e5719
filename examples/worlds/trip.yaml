# A trip of three bookings that may run at once, and then one charge. The car firm promises
# too little to settle a lost reply, so such a booking is handed to a person.
format: 1
name: trip
noun: trip
owners:
  airline:
    effects:
      book_seat: {undo: void_ticket}
    deduplication: 6h
    sealing: true
    latency: 300ms..2s
  hotel:
    effects:
      book_room: {undo: free_room}
    lookup: 5s
    latency: 100ms..1s
  cars:
    effects:
      book_car: {undo: free_car}
  payments:
    effects:
      charge: {undo: refund}
    deduplication: 24h
plan:
  - [airline.book_seat, hotel.book_room, cars.book_car]
  - payments.charge
longest: {delay: 30s, outage: 3m}
in_doubt: allowed
