# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: stable-effect
detail: one copy of a request was throttled and another took effect, so the key was replaced and the charge made twice
scenario: copies
controller: morphogenesis
faults:
  - {do: duplicate, what: request, op: charge, nth: 1, for: 50ms}
  - {do: throttle, what: call, op: charge, nth: 1, for: 3s}
  - {do: drop, what: reply, op: charge, nth: 2}
world:
  format: 1
  name: copies
  owners:
    payments:
      effects:
        charge: {undo: refund}
      deduplication: 2s
      lookup: exact
  plan: [payments.charge]
  longest: {delay: 300ms, outage: 5s}
  faults: all
