---- MODULE Parts ----
\* TLC names the part of a property that fails, or its place. The search has no end without a violation.
EXTENDS Naturals
VARIABLE x
Spec == x = 0 /\ [][x' = x + 1]_x
Small == x < 3
Fine == [](x >= 0) /\ x < 9
Unnamed == [](x >= 0) /\ [][x' < 3]_x
Named == []Small
Initial == x >= 0 /\ x = 1
====
