;; Refused: its export has the right name and the wrong type.
(module
  (func (export "apply") (param i64) (result i64)
    (local.get 0)))
