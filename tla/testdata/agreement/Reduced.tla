---- MODULE Reduced ----
\* What a configuration can leave out of a search.
EXTENDS Naturals, TLC
CONSTANT Nodes
VARIABLES next, clock
Init == next \in [Nodes -> Nodes] /\ clock = 0
Point == \E m, n \in Nodes : next' = [next EXCEPT ![m] = n]
Count == Point /\ \E by \in Nat : clock' = by
Tick == Point /\ clock' = clock + 1
Few == 0..2
Alike == Permutations(Nodes)
Timeless == next
Slow == clock' <= clock + 1 /\ next' # next
====
