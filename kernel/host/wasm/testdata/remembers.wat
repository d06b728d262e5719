;; Admitted: it traps if its global or its memory shows an earlier call.
(module
  (memory 1)
  (global $called (mut i32) (i32.const 0))
  (func (export "apply") (param i32) (result i32)
    (if (i32.or (global.get $called) (i32.load (i32.const 0))) (then unreachable))
    (global.set $called (i32.const 1))
    (i32.store (i32.const 0) (i32.const 1))
    (i32.and (i32.add (i32.mul (local.get 0) (i32.const 3)) (i32.const 7)) (i32.const 255))))
