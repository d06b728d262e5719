---- MODULE FiniteSetsExt ----
EXTENDS Integers, FiniteSets, Folds, Functions
LOCAL Seqs == INSTANCE NativeFolds
FoldSet(op(_, _), base, S) == Seqs!FoldLeft(LAMBDA sofar, x : op(x, sofar), base, Seqs!SetToSeq(S))
ReduceSet(op(_, _), S, base) == FoldSet(op, base, S)
SumSet(S) == FoldSet(+, 0, S)
ProductSet(S) == FoldSet(LAMBDA a, b : a * b, 1, S)
MapThenSumSet(F(_), S) == FoldSet(LAMBDA x, sum : F(x) + sum, 0, S)
FlattenSet(S) == UNION S
SymDiff(A, B) == (A \cup B) \ (A \cap B)
Quantify(S, Test(_)) == Cardinality({x \in S : Test(x)})
kSubset(k, S) == {part \in SUBSET S : Cardinality(part) = k}
Max(S) == CHOOSE most \in S : \A x \in S : x <= most
Min(S) == CHOOSE least \in S : \A x \in S : least <= x
====
