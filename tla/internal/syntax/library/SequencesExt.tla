---- MODULE SequencesExt ----
EXTENDS Integers, Sequences, FiniteSets, FiniteSetsExt, Folds, Functions, Bags, NativeFolds
ToSet(s) == {s[i] : i \in DOMAIN s}
SetToSeqs(S) == LET s == SetToSeq(S) IN {[i \in DOMAIN s |-> p[s[i]]] : p \in Permutations(S)}
SetToSortSeq(S, Before(_, _)) == SortSeq(SetToSeq(S), Before)
TupleOf(S, n) == [1..n -> S]
SeqOf(S, n) == UNION {[1..length -> S] : length \in 0..n}
BoundedSeq(S, n) == SeqOf(S, n)
Contains(s, x) == x \in ToSet(s)
Reverse(s) == [i \in 1..Len(s) |-> s[(Len(s) + 1) - i]]
Remove(s, x) == SelectSeq(s, LAMBDA y : y # x)
ReplaceAll(s, old, new) == [i \in DOMAIN s |-> IF s[i] = old THEN new ELSE s[i]]
InsertAt(s, i, x) == SubSeq(s, 1, i - 1) \o <<x>> \o SubSeq(s, i, Len(s))
ReplaceAt(s, i, x) == [s EXCEPT ![i] = x]
RemoveAt(s, i) == SubSeq(s, 1, i - 1) \o SubSeq(s, i + 1, Len(s))
SelectInSeq(s, Test(_)) == IF \E x \in ToSet(s) : Test(x) THEN Min({i \in DOMAIN s : Test(s[i])}) ELSE 0
RemoveFirst(s, x) == IF Contains(s, x) THEN RemoveAt(s, SelectInSeq(s, LAMBDA y : y = x)) ELSE s
Zip(s, t) == [i \in DOMAIN s \cap DOMAIN t |-> <<s[i], t[i]>>]
Cons(x, s) == <<x>> \o s
Front(s) == SubSeq(s, 1, Len(s) - 1)
Last(s) == s[Len(s)]
IsPrefix(s, t) == Len(s) <= Len(t) /\ s = SubSeq(t, 1, Len(s))
IsStrictPrefix(s, t) == s # t /\ IsPrefix(s, t)
IsSuffix(s, t) == IsPrefix(Reverse(s), Reverse(t))
IsStrictSuffix(s, t) == s # t /\ IsSuffix(s, t)
Prefixes(s) == {SubSeq(s, 1, n) : n \in 0..Len(s)}
CommonPrefixes(S) == {p \in UNION {Prefixes(s) : s \in S} : \A s \in S : IsPrefix(p, s)}
LongestCommonPrefix(S) == LET all == CommonPrefixes(S) IN CHOOSE p \in all : \A q \in all : Len(q) <= Len(p)
FoldRight(op(_, _), s, base) == FoldLeft(LAMBDA sofar, x : op(x, sofar), base, Reverse(s))
FoldSeq(op(_, _), base, s) == FoldLeft(LAMBDA sofar, x : op(x, sofar), base, s)
FlattenSeq(seqs) == IF seqs = <<>> THEN <<>> ELSE FoldLeft(\o, Head(seqs), Tail(seqs))
====
