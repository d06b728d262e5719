;; Admitted: its exports have the names of the meter's, and of one that wazero would run.
(module
  (global (export "fuel") (mut i64) (i64.const 0))
  (func (export "depth") (export "_start") unreachable)
  (func (export "apply") (param i32) (result i32)
    (i32.and (i32.add (i32.mul (local.get 0) (i32.const 3)) (i32.const 7)) (i32.const 255))))
