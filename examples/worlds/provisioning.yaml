# A machine in a cloud whose reads lag its writes. Two of its services take no key into
# account, so a saga can learn what became of a request only by waiting, and then looking.
format: 1
name: provisioning
noun: server
owners:
  network:
    effects:
      create_subnet: {undo: delete_subnet}
    lookup: 20s
    latency: 200ms..1s
  compute:
    effects:
      create_disk: {undo: delete_disk}
      launch: {undo: terminate}
    deduplication: 1h
    lookup: 45s
    latency: 1s..4s
    rate_limit: 5
  dns:
    effects:
      publish: {undo: withdraw}
    lookup: 1m
plan: [network.create_subnet, compute.create_disk, compute.launch, dns.publish]
longest: {delay: 1m, outage: 10m}
