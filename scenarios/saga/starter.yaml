# A world: your services, what each really promises, and the steps of a saga across them.
#
#   morphsim check world.yaml                        # the kernel
#   morphsim check world.yaml --controller textbook  # the saga that most teams write
format: 1
name: checkout
noun: order                 # what timelines call one saga

# An owner promises nothing that is not written here. Take the values from its own docs.
owners:
  stock:
    effects:
      hold: {undo: release}
    deduplication: forever  # how long a repeated key gets its first answer: never, a duration or forever
    lookup: exact           # can it say what became of a key: never, how stale at worst, or exact
    sealing: true           # after a seal or an undo that names a key, that key never takes effect
  payments:
    effects:
      charge: {undo: refund}  # also: capacity, route, reply
    deduplication: 24h
    lookup: 2s
    # keeps_errors: true    # a 500 is stored under its key, like any answer
    # latency: 20ms..300ms  # or {p50: 40ms, p99: 1s}, or {exponential: 50ms}
    # rate_limit: 100       # requests a second
  mail:
    effects:
      send: {}              # it cannot be undone
    deduplication: forever

# Steps in order. Those of a nested list may run in any order, or at once.
plan: [stock.hold, payments.charge, mail.send]

# No finite promise is enough without these two.
longest:
  delay: 30s                # a request takes effect within this, or never
  outage: 2m                # the most time, in all, that one saga goes without answers

# workload: {sagas: 20, every: 100ms}  # or {csv: arrivals.csv}; by default one saga
# faults: [fail, crash, cancel, hold]  # what a search may draw; by default all but duplicate
# in_doubt: allowed                    # a saga may hand an unsettled step to a person
# patience: 10m                        # how long a saga may take once the faults have stopped
#
# Any number, duration or promise can be a $param, for a study to sweep:
#   deduplication: $life
# params: {life: 24h}                  # its value where no study gives one
