---- MODULE Branching ----
\* Every way in which an action can branch, for the count of generated states.
EXTENDS Naturals
VARIABLES x, y
vars == <<x, y>>
Set(v, e) == v' = e
Keep(v) == UNCHANGED v
Sum == x + y

Init == /\ x \in 0..1 \/ x = 1
        /\ y \in {x, 2}
        /\ TRUE \/ x = 0
GuardFirst == (x < 2 \/ y < 2) /\ x' = (x + 1) % 4 /\ y' = y
GuardLast == x' = x /\ y' = (y + 1) % 4 /\ (x < 3 \/ y < 3)
Witnesses == (\E a, b \in 0..1 : a + b > 0) /\ Set(x, y) /\ Keep(y)
Universal == /\ \A a \in 0..2 : \A b \in 0..1 : a + b <= x \/ \E d \in 0..1 : a + d <= y
             /\ UNCHANGED vars
Assigning == /\ \A a \in 1..2 : x' \in {a, 2, 3}
             /\ LET half == x' \div 2 IN y' \in 0..half
Choosing == /\ IF x = 0 THEN x' \in 1..2 ELSE x' = 0
            /\ CASE y = 0 -> y' = 3 [] y < 3 -> Keep(y) [] OTHER -> y' = 0
Implying == (x = 1 => y = 1 \/ y > 0) /\ x' \in 0..3 /\ y' \in 0..3 /\ Sum' = Sum /\ UNCHANGED (x % 2)
Boxed == [x' = y /\ y' = x]_vars
Next == GuardFirst \/ GuardLast \/ Witnesses \/ Universal \/ Assigning \/ Choosing \/ Implying \/ Boxed
Spec == Init /\ [][Next]_vars
NotCorner == ~(x = 3 /\ y = 3)
Gentle == [][Sum' <= Sum + 3]_vars
Bounded == [][Sum' <= 6]_<<x, y>> /\ [](x < 4) /\ x < 2
StartsLow == y < 2
AlwaysLow == [](Sum < 5)
====
