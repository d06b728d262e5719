;; The default affine contract. The other text modules are this one with one change.
(module
  (func (export "apply") (param i32) (result i32)
    (i32.and (i32.add (i32.mul (local.get 0) (i32.const 3)) (i32.const 7)) (i32.const 255))))
