// A module for the contract `affine`, with a = 3 and b = 7. Build and examine it with:
//
//   clang --target=wasm32 -nostdlib -O2 -Wl,--no-entry -o affine.wasm affine.c
//   morphsim capability examine affine.wasm --contract affine

__attribute__((export_name("apply"))) int apply(int x) { return (3 * x + 7) % 256; }
