;; Refused: filling 1 MiB is one instruction, and costs more fuel than a call has.
(module
  (memory 16)
  (func (export "apply") (param i32) (result i32)
    (memory.fill (i32.const 0) (i32.const 1) (i32.const 0x100000))
    (i32.and (i32.add (i32.mul (local.get 0) (i32.const 3)) (i32.const 7)) (i32.const 255))))
