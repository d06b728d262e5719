;; Refused: a tail call would loop with no frame to count.
(module
  (func (export "apply") (param i32) (result i32)
    (return_call 0 (local.get 0))))
