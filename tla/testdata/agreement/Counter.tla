---- MODULE Counter ----
EXTENDS Naturals
CONSTANTS Limit, Bump(_)
VARIABLE n
LOCAL Hidden == 0
Top == Limit
Init == n = Hidden
Up == n < Top /\ n' = Bump(n)
CanGo == ENABLED Up
Spec == Init /\ [][Up]_n /\ WF_n(Up)
====
