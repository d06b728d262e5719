;; Not valid: it refills a global that only the metered module has.
(module
  (func (export "apply") (param i32) (result i32)
    (loop (global.set 0 (i64.const 1000)) (br 0))
    (i32.and (i32.add (i32.mul (local.get 0) (i32.const 3)) (i32.const 7)) (i32.const 255))))
