// A module for the contract `variance`. Build and examine it with:
//
//   clang --target=wasm32 -nostdlib -O2 -Wl,--no-entry -o variance.wasm variance.c
//   morphsim capability examine variance.wasm --contract variance

static int values[64];

// The host asks where to put the values, and writes them there.
__attribute__((export_name("buffer"))) int *buffer(void) { return values; }

// Returns count² times the population variance, which is always an integer.
__attribute__((export_name("variance"))) long long variance(int count) {
  long long sum = 0, squares = 0;
  for (int i = 0; i < count; i++) {
    long long value = values[i];
    sum += value;
    squares += value * value;
  }
  return count * squares - sum * sum;
}
