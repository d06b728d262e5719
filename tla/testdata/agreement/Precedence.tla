---- MODULE Precedence ----
\* Each assumption is false, or an error, if its operators bind another way.
EXTENDS Integers, FiniteSets, Sequences
VARIABLE x

ASSUME Cardinality(SUBSET {1, 2} \ {{}}) = 3 /\ SUBSET {1} \cap {{}} = {{}} /\ SUBSET {} \cup {{2}} = {{}, {2}}
ASSUME UNION {{1}, {2}} \cup {3} = 1..3 /\ UNION {{1}, {2}} \ {1} = {2} /\ {3} \cup UNION {{1}} \cup {2} = 1..3
ASSUME DOMAIN <<7, 8>> \ {1} = {2} /\ DOMAIN <<<<7>>, 8>>[1] = {1} /\ UNION SUBSET DOMAIN <<7>> \cup {2} = 1..2
ASSUME 1..2 + 1 = 1..3 /\ 1..2 \cup 4..5 = {1, 2, 4, 5} /\ {1} \X {2} \cup {} = {<<1, 2>>}
ASSUME 7 - 2 - 1 = 4 /\ 1 + 2 * 3 = 7 /\ 2 * 3 ^ 2 = 18 /\ -2 ^ 2 = -4 /\ -7 % 3 = 2 /\ -7 \div 2 = -3
ASSUME ~ 1 = 2 /\ (FALSE => FALSE /\ FALSE) /\ (FALSE => TRUE <=> FALSE)

Init == x = {1, 2}
Next == UNCHANGED x
Holds == Cardinality(SUBSET x \ {{}}) = 3 /\ UNION {x} \cup {3} = {1, 2, 3}
====
