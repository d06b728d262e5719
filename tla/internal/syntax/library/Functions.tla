---- MODULE Functions ----
EXTENDS Integers, Folds
LOCAL S == INSTANCE NativeFolds
Range(f) == {f[x] : x \in DOMAIN f}
Restrict(f, keys) == [x \in keys |-> f[x]]
RestrictDomain(f, Test(_)) == Restrict(f, {x \in DOMAIN f : Test(x)})
RestrictValues(f, Test(_)) == Restrict(f, {x \in DOMAIN f : Test(f[x])})
IsRestriction(part, f) == DOMAIN part \subseteq DOMAIN f /\ part = Restrict(f, DOMAIN part)
Pointwise(f, g, op(_, _)) == [x \in DOMAIN f |-> op(f[x], g[x])]
Inverse(f, from, to) == [y \in to |-> CHOOSE x \in from : y \in Range(f) => f[x] = y]
AntiFunction(f) == Inverse(f, DOMAIN f, Range(f))
IsInjective(f) == \A x, y \in DOMAIN f : x # y => f[x] # f[y]
Injection(from, to) == {f \in [from -> to] : IsInjective(f)}
Surjection(from, to) == {f \in [from -> to] : Range(f) = to}
Bijection(from, to) == {f \in Injection(from, to) : Range(f) = to}
ExistsInjection(from, to) == Injection(from, to) # {}
ExistsSurjection(from, to) == Surjection(from, to) # {}
ExistsBijection(from, to) == Bijection(from, to) # {}
FoldFunctionOnSet(op(_, _), base, f, keys) == S!FoldLeft(LAMBDA sofar, x : op(f[x], sofar), base, S!SetToSeq(keys))
FoldFunction(op(_, _), base, f) == FoldFunctionOnSet(op, base, f, DOMAIN f)
SumFunctionOnSet(f, keys) == FoldFunctionOnSet(+, 0, f, keys)
SumFunction(f) == FoldFunction(+, 0, f)
====
