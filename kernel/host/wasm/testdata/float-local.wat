;; Refused: it declares a float that no instruction uses.
(module
  (func (export "apply") (param i32) (result i32)
    (local f64)
    (i32.and (i32.add (i32.mul (local.get 0) (i32.const 3)) (i32.const 7)) (i32.const 255))))
