---- MODULE Temporal ----
\* A wheel of three places that may be left for a fourth.
EXTENDS Naturals
VARIABLE x
Turn == x < 3 /\ x' = (x + 1) % 3
Leave == x = 2 /\ x' = 3
Weak == x = 0 /\ [][Turn \/ Leave]_x /\ WF_x(Turn) /\ WF_x(Leave)
Recurs == []<>(x \in {1, 3})
Settles == <>[](x = 3)
Either == []<><<Turn>>_x \/ Settles
Given == SF_x(Leave) => Settles /\ <>[][FALSE]_x
Nested == [](x = 1 => <>(x = 2 /\ <>(x # 2)))
Some == \E n \in 0..3 : []<>(x = n) /\ ~<>[](x = 0)
Strong == SF_x(Leave)
====
