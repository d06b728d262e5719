;; Admitted: it has the most memory allowed, and cannot grow it.
(module
  (memory 16)
  (func (export "apply") (param i32) (result i32)
    (if (i32.ne (memory.grow (i32.const 1)) (i32.const -1)) (then unreachable))
    (i32.and (i32.add (i32.mul (local.get 0) (i32.const 3)) (i32.const 7)) (i32.const 255))))
