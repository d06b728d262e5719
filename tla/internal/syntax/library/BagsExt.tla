---- MODULE BagsExt ----
LOCAL INSTANCE Bags
BagAdd(B, x) == B (+) SetToBag({x})
BagRemove(B, x) == B (-) SetToBag({x})
BagRemoveAll(B, x) == [y \in DOMAIN B \ {x} |-> B[y]]
====
