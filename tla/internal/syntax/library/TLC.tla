---- MODULE TLC ----
\* The other operators are native. Nothing is printed.
LOCAL INSTANCE Naturals
LOCAL INSTANCE Sequences
Print(out, val) == IF out = out THEN val ELSE val
PrintT(out) == out = out
TLCEval(v) == v
Permutations(S) ==
    LET RECURSIVE Onto(_, _)
        Onto(from, to) ==
            IF from = {} THEN {<<>>}
            ELSE LET x == CHOOSE x \in from : TRUE
                 IN UNION {{(x :> y) @@ f : f \in Onto(from \ {x}, to \ {y})} : y \in to}
    IN Onto(S, S)
SortSeq(s, Before(_, _)) ==
    LET RECURSIVE Insert(_, _, _)
        Insert(t, n, x) ==
            IF n > 0 /\ Before(x, t[n]) THEN Insert(t, n - 1, x)
            ELSE SubSeq(t, 1, n) \o <<x>> \o SubSeq(t, n + 1, Len(t))
        sorted[n \in 0..Len(s)] == IF n = 0 THEN <<>> ELSE Insert(sorted[n - 1], n - 1, s[n])
    IN sorted[Len(s)]
====
