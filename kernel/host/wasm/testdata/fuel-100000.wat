;; Admitted: 16,664 turns of 6 instructions, 15 more instructions and a local use all the fuel.
(module
  (func (export "apply") (param i32) (result i32)
    (local $left i32)
    (local.set $left (i32.const 16664))
    (loop (br_if 0 (local.tee $left (i32.sub (local.get $left) (i32.const 1)))))
    nop nop nop nop
    (i32.and (i32.add (i32.mul (local.get 0) (i32.const 3)) (i32.const 7)) (i32.const 255))))
