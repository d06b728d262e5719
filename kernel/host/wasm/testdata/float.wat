;; Refused: it has a float, though no result depends on it.
(module
  (func (export "apply") (param i32) (result i32)
    (drop (f32.const 1))
    (i32.and (i32.add (i32.mul (local.get 0) (i32.const 3)) (i32.const 7)) (i32.const 255))))
