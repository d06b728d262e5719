---- MODULE Bitwise ----
LOCAL INSTANCE Naturals
LOCAL Digits(a, b, Bit(_, _)) ==
    LET RECURSIVE Of(_, _)
        Of(m, n) == IF m = 0 /\ n = 0 THEN 0 ELSE Bit(m % 2, n % 2) + 2 * Of(m \div 2, n \div 2)
    IN CASE a \in Nat /\ b \in Nat -> Of(a, b)
a & b == Digits(a, b, LAMBDA x, y : x * y)
a | b == Digits(a, b, LAMBDA x, y : (x + y) - x * y)
a ^^ b == Digits(a, b, LAMBDA x, y : (x + y) % 2)
====
