;; Refused: it is right on every input but 173.
(module
  (func (export "apply") (param i32) (result i32)
    (if (i32.eq (local.get 0) (i32.const 173)) (then (return (i32.const 0))))
    (i32.and (i32.add (i32.mul (local.get 0) (i32.const 3)) (i32.const 7)) (i32.const 255))))
