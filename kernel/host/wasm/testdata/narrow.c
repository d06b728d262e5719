// The variance contract, wrong: it squares in 32 bits.
static int values[64];

__attribute__((export_name("buffer"))) int *buffer(void) { return values; }

__attribute__((export_name("variance"))) long long variance(int count) {
  long long sum = 0, squares = 0;
  for (int i = 0; i < count; i++) {
    sum += values[i];
    squares += (unsigned)values[i] * (unsigned)values[i];
  }
  return count * squares - sum * sum;
}
