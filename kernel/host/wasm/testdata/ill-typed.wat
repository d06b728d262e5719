;; Not valid: it returns the wrong type.
(module
  (func (export "apply") (param i32) (result i32)
    (i64.const 0)))
