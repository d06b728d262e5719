// Loads for the benchmark of metering. Each export runs for about n steps.
static unsigned char cells[1 << 15];

__attribute__((export_name("arithmetic"))) int arithmetic(int n) {
  unsigned state = 101;
  while (n--) {
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
  }
  return state;
}

__attribute__((export_name("sieve"))) int sieve(int n) {
  int primes = 0;
  for (int i = 2; i < n; i++) {
    if (cells[i] & 1) continue;
    primes++;
    for (int j = 2 * i; j < n; j += i) cells[j] |= 1;
  }
  return primes;
}

__attribute__((noinline)) static int gcd(int a, int b) { return b ? gcd(b, a % b) : a; }

__attribute__((export_name("calls"))) int calls(int n) {
  int sum = 0;
  for (int i = 1; i < n; i++) sum += gcd(i, 12);
  return sum;
}
