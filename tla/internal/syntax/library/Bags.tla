---- MODULE Bags ----
EXTENDS TLC
LOCAL INSTANCE Naturals
LOCAL Total(S, Count(_)) ==
    LET RECURSIVE From(_)
        From(rest) == IF rest = {} THEN 0 ELSE LET x == CHOOSE x \in rest : TRUE IN Count(x) + From(rest \ {x})
    IN From(S)
EmptyBag == <<>>
IsABag(B) == \A x \in DOMAIN B : B[x] > 0
BagToSet(B) == DOMAIN B
SetToBag(S) == [x \in S |-> 1]
BagIn(x, B) == x \in DOMAIN B
CopiesIn(x, B) == IF x \in DOMAIN B THEN B[x] ELSE 0
A (+) B == [x \in DOMAIN A \cup DOMAIN B |-> CopiesIn(x, A) + CopiesIn(x, B)]
A (-) B == [x \in {y \in DOMAIN A : A[y] > CopiesIn(y, B)} |-> A[x] - CopiesIn(x, B)]
A \sqsubseteq B == \A x \in DOMAIN A : A[x] <= CopiesIn(x, B)
BagUnion(S) == [x \in UNION {DOMAIN B : B \in S} |-> Total(S, LAMBDA B : CopiesIn(x, B))]
BagCardinality(B) == Total(DOMAIN B, LAMBDA x : B[x])
SubBag(B) == UNION {{C \in [S -> UNION {1..B[x] : x \in S}] : C \sqsubseteq B} : S \in SUBSET DOMAIN B}
BagOfAll(F(_), B) == [y \in {F(x) : x \in DOMAIN B} |-> Total({x \in DOMAIN B : F(x) = y}, LAMBDA x : B[x])]
====
