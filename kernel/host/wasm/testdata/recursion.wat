;; Refused: it calls itself for ever.
(module
  (func (export "apply") (param i32) (result i32)
    (drop (call 0 (local.get 0)))
    (i32.and (i32.add (i32.mul (local.get 0) (i32.const 3)) (i32.const 7)) (i32.const 255))))
