Text before the header is ignored: "unclosed (* and all.
---- MODULE Operators ----
(* Each assumption is a fact that both checkers must find true. (* Comments nest. *) *)
EXTENDS Integers, FiniteSets, Sequences
CONSTANTS N, Low, Nodes, Names, Nested, Flag, Nobody
VARIABLE x

Max(S) == CHOOSE a \in S : \A b \in S : a >= b
Even(n) == n % 2 = 0
Unused(a, b) == a
Square[n \in 1..4] == n * n
Small == {n \in Nat : n < 3}

ASSUME Constants == N = 3 /\ Low = 2 /\ Flag /\ Names = {"b", "a"} /\ Nested = {{}, {1, 2}}
ASSUME Nobody \notin Nodes /\ Nobody # 1 /\ Nobody \notin Nat /\ Cardinality(Nodes) = 2
ASSUME 1 + 2 * 3 = 7 /\ 7 - 2 - 1 = 4 /\ 7 - 2 + 1 = 6 /\ 2 ^ 10 = 1024 /\ -2 ^ 2 = -4
ASSUME 7 \div 2 = 3 /\ (-7) \div 2 = -4 /\ (-7) % 2 = 1 /\ 7 \div (-2) = -4 /\ (-1) ^ 101 = -1
ASSUME 1 < 2 /\ 2 > 1 /\ 1 <= 1 /\ 1 =< 1 /\ 1 \leq 2 /\ 2 \geq 2 /\ 1 /= 2
ASSUME (FALSE => 1 \div 0 = 0) /\ (TRUE <=> ~FALSE) /\ (\lnot TRUE \equiv FALSE) /\ (TRUE \lor FALSE)
ASSUME Unused(1, 1 \div 0) = 1 /\ LET never == 1 \div 0  twice(n) == 2 * n IN twice(twice(N)) = 12
ASSUME \/ /\ FALSE
          /\ TRUE
       \/ /\ \/ FALSE
             \/ TRUE
          /\ IF N > 2 THEN TRUE
                      ELSE FALSE
ASSUME ~ /\ TRUE \/ TRUE
         /\ FALSE
ASSUME (CASE N = 1 -> "a" [] N = 3 -> "b" [] OTHER -> "c") = "b" /\ (CASE N = 1 -> 1 [] OTHER -> 2) = 2
ASSUME {1, 2} \cup {2, 3} = 1..3 /\ {1, 2} \cap {2, 3} = {2} /\ {1, 2} \ {2} = {1} /\ 3..1 = {}
ASSUME {1} \subseteq Nat /\ ~({-1} \subseteq Nat) /\ -1 \in Int /\ "a\"b" \in STRING /\ Nat \cap {-1, 1} = {1}
ASSUME 2 \in Small /\ 3 \notin Small /\ 0 \notin Nat \ {0} /\ 5 \in 1..2000000000
ASSUME SUBSET {1, 2} = {{}, {1}, {2}, {1, 2}} /\ UNION {{1}, {2, 3}} = 1..3 /\ {1, 9} \in SUBSET Nat
ASSUME {a + b : a \in 1..2, b \in {10, 20}} = {11, 12, 21, 22} /\ {n \in 1..40 : Even(n)} = {2 * n : n \in 1..20}
ASSUME {<<a, b>> \in (1..2) \X (1..2) : a < b} = {<<1, 2>>} /\ \E <<a, b>> \in {<<1, 2>>} : b = a + 1
ASSUME <<1, 2, 3>> \in Nat \X Nat \X Nat /\ <<<<1, 2>>, 3>> \in (Nat \X Nat) \X Nat /\ {} \X {1} = {}
ASSUME Cardinality([Nodes -> 1..3]) = 9 /\ [{} -> {}] = {<<>>} /\ [n \in Nodes |-> 7] \in [Nodes -> Nat]
ASSUME [a : {1, 2}, b : {TRUE}] = {[b |-> TRUE, a |-> 1], [a |-> 2, b |-> TRUE]} /\ [a |-> 1] \notin [b : Nat]
ASSUME IsFiniteSet(Nodes) /\ ~IsFiniteSet(Nat) /\ BOOLEAN = {TRUE, FALSE}
ASSUME Max({3, 9, 4}) = 9 /\ (CHOOSE n \in {5, 3, 4} : TRUE) = 3 /\ (CHOOSE s \in Names : TRUE) = "a"
ASSUME (CHOOSE s \in SUBSET (1..3) : Cardinality(s) = 2) = {1, 2} /\ \A a, b \in {} : FALSE
ASSUME Square[3] = 9 /\ Square = <<1, 4, 9, 16>> /\ DOMAIN Square = 1..4 /\ [a, b \in 1..2 |-> a - b][1, 2] = -1
ASSUME [a |-> 1].a = 1 /\ [a |-> 1] = [k \in {"a"} |-> 1] /\ DOMAIN [a |-> 1, b |-> 2] = {"a", "b"}
ASSUME [<<1, 2>> EXCEPT ![1] = @ + 5, ![1] = @ * 2] = <<12, 2>> /\ [<<1>> EXCEPT ![7] = 0] = <<1>>
ASSUME [[a |-> <<1, 2>>] EXCEPT !.a[2] = 0] = [a |-> <<1, 0>>]
ASSUME [<<<<1>>>> EXCEPT ![1] = [@ EXCEPT ![1] = @ + 1]] = <<<<2>>>>
ASSUME Len(<<>>) = 0 /\ Append(<<1>>, 2) = <<1>> \o <<2>> /\ Head(<<4, 5>>) = 4 /\ Tail(<<4, 5>>) = <<5>>
ASSUME SubSeq(<<1, 2, 3>>, 2, 3) = <<2, 3>> /\ SubSeq(<<1>>, 3, 2) = <<>> /\ SelectSeq(<<1, 2, 4>>, Even) = <<2, 4>>
ASSUME <<1, 2>> \in Seq(Nat) /\ <<-1>> \notin Seq(Nat)

Init == x = 0
Next == x' = (x + 1) % N
====
So is text after the end: "
