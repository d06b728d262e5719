------------------------------- MODULE Lease -------------------------------
EXTENDS Naturals
CONSTANT Leases
VARIABLES held,   \* whether a lease stands
          token,  \* that of the latest lease
          stored  \* the token under which the storage's value was written
vars == <<held, token, stored>>

Init == held = FALSE /\ token = 0 /\ stored = 0

Grant  == ~held /\ token < Leases /\ held' = TRUE /\ token' = token + 1 /\ UNCHANGED stored
Expire == held /\ held' = FALSE /\ UNCHANGED <<token, stored>>
\* Any holder, past or present, may write, unless a later one has.
Write  == \E t \in 1..token : t >= stored /\ stored' = t /\ UNCHANGED <<held, token>>

Next == Grant \/ Expire \/ Write
Spec == Init /\ [][Next]_vars

WasGranted == stored <= token
NeverStale == [][stored' >= stored]_vars
=============================================================================
