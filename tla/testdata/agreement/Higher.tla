---- MODULE Higher ----
\* Recursion, operators as arguments, infix operators, labels, proofs, TLC and Bags.
EXTENDS Integers, Sequences, FiniteSets, TLC, Bags
CONSTANT Scale(_)
VARIABLE x
RECURSIVE Even(_), Odd(_)
Even(n) == n = 0 \/ Odd(n - 1)
Odd(n) == n # 0 /\ Even(n - 1)
fib[n \in Nat] == IF n < 2 THEN n ELSE fib[n - 1] + fib[n - 2]
paths[i \in 0..3, j \in 0..3] == IF i * j = 0 THEN 1 ELSE paths[i - 1, j] + paths[i, j - 1]
Fold(op(_, _), base, s) ==
    LET RECURSIVE From(_)
        From(i) == IF i > Len(s) THEN base ELSE op(s[i], From(i + 1))
    IN From(1)
RECURSIVE Peter(_, _), First(_, _)
Peter(m, n) == IF m = 0 THEN n + 1 ELSE IF n = 0 THEN Peter(m - 1, 1) ELSE Peter(m - 1, Peter(m, n - 1))
First(n, unused) == IF n = 0 THEN x ELSE First(n - 1, 1 \div 0)
p ++ q == p + 2 * q
s ^+ == s \o s
Double(n) == 2 * n
Unset == CHOOSE v : v \notin Int
THEOREM Plain == ASSUME NEW n \in Nat PROVE n >= 0
<1> DEFINE m == n
<1>1. m >= 0
  <2>1. QED OBVIOUS
<1>2. QED BY <1>1 DEF m
Init == x = 0
LEMMA Init => x = 0 BY DEF Init
Next == step :: x' = (x + 1) % 5
Facts ==
    /\ Even(x) <=> x % 2 = 0
    /\ fib[x + 2] = <<1, 2, 3, 5, 8>>[x + 1]
    /\ paths[3, 3] = 20 /\ Cardinality(DOMAIN paths) = 16
    /\ Fold(+, x, <<1, 2>>) = x + 3 /\ Fold(LAMBDA m, n : m - n, 0, <<x, 1>>) = x - 1
    /\ Peter(2, x) = 2 * x + 3 /\ First(2, 0) = x
    /\ 1 ++ x ++ 1 = 3 + Scale(x) /\ <<x>>^+ = <<x, x>>
    /\ Unset # x
    /\ (1 :> x @@ 2 :> 0 @@ 1 :> 9) = <<x, 0>>
    /\ SortSeq(<<9, x, -1>>, <) = <<-1, x, 9>>
    /\ SelectSeq(<<x, 7>>, LAMBDA n : n > 5) = <<7>>
    /\ Cardinality(Permutations(0..2)) = 6
    /\ Len("n" \o ToString(x)) = 2 /\ "n" \o ToString(1) = "n1"
    /\ LET B == SetToBag({x, 7}) (+) SetToBag({7})
       IN /\ BagCardinality(B) = 3 /\ CopiesIn(7, B) = 2 /\ B (-) B = EmptyBag /\ IsABag(B)
          /\ BagOfAll(Double, B)[14] = 2 /\ BagUnion({B, EmptyBag}) = B
          /\ Cardinality(SubBag(B)) = 6 /\ SetToBag({7}) \sqsubseteq B
====
