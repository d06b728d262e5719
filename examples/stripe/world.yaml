# The routes are those that stripe-go calls. The promises are this example's: before you rely on a
# verdict, take them from your provider's docs, keeps_errors above all.
name: shop
noun: order
owners:
  stripe:
    effects:
      charge:
        route: POST /v1/payment_intents
        reply: {object: payment_intent, status: succeeded}
        undo: {name: refund, route: POST /v1/refunds, reply: {object: refund, status: succeeded}}
    deduplication: 24h
    latency: 80ms..1s
plan: [stripe.charge]
longest: {delay: 30s, outage: 2m}
