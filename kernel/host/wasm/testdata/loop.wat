;; Refused: it loops for ever.
(module
  (func (export "apply") (param i32) (result i32)
    (loop (br 0))
    (i32.and (i32.add (i32.mul (local.get 0) (i32.const 3)) (i32.const 7)) (i32.const 255))))
