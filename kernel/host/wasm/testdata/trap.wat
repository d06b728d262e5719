;; Refused: it divides by zero when x is 200.
(module
  (func (export "apply") (param i32) (result i32)
    (drop (i32.div_u (i32.const 1) (i32.sub (local.get 0) (i32.const 200))))
    (i32.and (i32.add (i32.mul (local.get 0) (i32.const 3)) (i32.const 7)) (i32.const 255))))
