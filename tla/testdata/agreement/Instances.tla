---- MODULE Instances ----
\* Instances with and without a name or parameters, and a whole spec as a property.
EXTENDS Naturals
VARIABLES a, b
Hidden == 7
Inc(k) == k + 1
Two == 2
Of(v, most) == INSTANCE Counter WITH n <- v, Limit <- most, Bump <- Inc
Sum == INSTANCE Counter WITH n <- a + b, Limit <- 5, Bump <- LAMBDA k : k + 1
INSTANCE Counter WITH n <- a, Limit <- 3, Bump <- Inc
Start == Init /\ Of(b, 2)!Init
Left == Up /\ UNCHANGED b
Right == Of(b, 2)!Up /\ UNCHANGED a
Lazy == Start /\ [][Left \/ Right]_<<a, b>> /\ WF_a(Left)
Eager == Lazy /\ SF_b(Right)
Refines == Sum!Spec
Enabledness == /\ Sum!CanGo <=> a + b < 5
               /\ ENABLED Right <=> b < 2
               /\ LET Here == INSTANCE Counter WITH n <- b, Limit <- Hidden, Bump <- Inc IN Here!CanGo
====
