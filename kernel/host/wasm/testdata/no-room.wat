;; Refused for the variance contract: its buffer runs past the end of its memory.
(module
  (memory (export "memory") 1)
  (func (export "buffer") (result i32) (i32.const 0xfffc))
  (func (export "variance") (param i32) (result i64) (i64.const 0)))
