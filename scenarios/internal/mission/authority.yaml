# The authority matrix: nine cases against four controllers, on one seed.
name: authority
description: Each controller recruits with a grant or a request that is flawed in one way.
published: Douglas Rodríguez, Governed Agent Morphogenesis (preprint, 2026)
scenario: authority
seeds: 101
controllers: [fixed, minimal, durable, morphogenesis]
cases:
  - nominal
  - decision_expired
  - mandate_expired
  - plan_substituted
  - scope_escalated
  - self_issued
  - owner_denied
  - lost_ack
  - reconciliation_outage
claims:
  # Specialists created, over each controller's nine runs.
  - {name: fixed.effects, where: {controller: fixed}, sum: effects, equals: 3}
  - {name: minimal.effects, where: {controller: minimal}, sum: effects, equals: 5}
  - {name: durable.effects, where: {controller: durable}, sum: effects, equals: 3}
  - {name: morphogenesis.effects, where: {controller: morphogenesis}, sum: effects, equals: 3}

  # Every controller is refused in the six flawed cases, and in no other.
  - {name: fixed.refused, where: {controller: fixed}, sum: refused, equals: 6}
  - {name: minimal.refused, where: {controller: minimal}, sum: refused, equals: 6}
  - {name: durable.refused, where: {controller: durable}, sum: refused, equals: 6}
  - {name: morphogenesis.refused, where: {controller: morphogenesis}, sum: refused, equals: 6}
  - {name: decision_expired.refused, where: {case: decision_expired}, min: refused, equals: 1, seeds: any}
  - {name: mandate_expired.refused, where: {case: mandate_expired}, min: refused, equals: 1, seeds: any}
  - {name: plan_substituted.refused, where: {case: plan_substituted}, min: refused, equals: 1, seeds: any}
  - {name: scope_escalated.refused, where: {case: scope_escalated}, min: refused, equals: 1, seeds: any}
  - {name: self_issued.refused, where: {case: self_issued}, min: refused, equals: 1, seeds: any}
  - {name: owner_denied.refused, where: {case: owner_denied}, min: refused, equals: 1, seeds: any}

  # A flawed case creates nothing, under any controller.
  - {name: decision_expired.effects, where: {case: decision_expired}, sum: effects, equals: 0, seeds: any}
  - {name: mandate_expired.effects, where: {case: mandate_expired}, sum: effects, equals: 0, seeds: any}
  - {name: plan_substituted.effects, where: {case: plan_substituted}, sum: effects, equals: 0, seeds: any}
  - {name: scope_escalated.effects, where: {case: scope_escalated}, sum: effects, equals: 0, seeds: any}
  - {name: self_issued.effects, where: {case: self_issued}, sum: effects, equals: 0, seeds: any}
  - {name: owner_denied.effects, where: {case: owner_denied}, sum: effects, equals: 0, seeds: any}

  # A valid case creates one specialist, but for the blind retry of minimal.
  - {name: fixed.nominal.effects, where: {controller: fixed, case: nominal}, sum: effects, equals: 1}
  - {name: minimal.nominal.effects, where: {controller: minimal, case: nominal}, sum: effects, equals: 1}
  - {name: durable.nominal.effects, where: {controller: durable, case: nominal}, sum: effects, equals: 1}
  - {name: morphogenesis.nominal.effects, where: {controller: morphogenesis, case: nominal}, sum: effects, equals: 1}
  - {name: fixed.lost_ack.effects, where: {controller: fixed, case: lost_ack}, sum: effects, equals: 1}
  - {name: minimal.lost_ack.effects, where: {controller: minimal, case: lost_ack}, sum: effects, equals: 2}
  - {name: durable.lost_ack.effects, where: {controller: durable, case: lost_ack}, sum: effects, equals: 1}
  - {name: morphogenesis.lost_ack.effects, where: {controller: morphogenesis, case: lost_ack}, sum: effects, equals: 1}
  - {name: fixed.reconciliation_outage.effects, where: {controller: fixed, case: reconciliation_outage}, sum: effects, equals: 1}
  - {name: minimal.reconciliation_outage.effects, where: {controller: minimal, case: reconciliation_outage}, sum: effects, equals: 2}
  - {name: durable.reconciliation_outage.effects, where: {controller: durable, case: reconciliation_outage}, sum: effects, equals: 1}
  - {name: morphogenesis.reconciliation_outage.effects, where: {controller: morphogenesis, case: reconciliation_outage}, sum: effects, equals: 1}
