;; Refused: it has 257 frames at its deepest.
(module
  (func $descend (param i32)
    (if (local.get 0) (then (call $descend (i32.sub (local.get 0) (i32.const 1))))))
  (func (export "apply") (param i32) (result i32)
    (call $descend (i32.const 255))
    (i32.and (i32.add (i32.mul (local.get 0) (i32.const 3)) (i32.const 7)) (i32.const 255))))
