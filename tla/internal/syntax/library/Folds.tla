---- MODULE Folds ----
MapThenFoldSet(op(_, _), base, f(_), choose(_), S) ==
    LET RECURSIVE From(_)
        From(rest) == IF rest = {} THEN base ELSE LET x == choose(rest) IN op(f(x), From(rest \ {x}))
    IN From(S)
====
