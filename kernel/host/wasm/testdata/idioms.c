// The default affine contract by way of much that integer C can hold: static
// data, the stack, structs, a jump table, recursion, narrow and wide integers.
struct digits { signed char of[24]; };

static const unsigned char weights[] = {3, 12, 48, 192};
static int calls;

static int triple(int n) { return n == 0 ? 0 : 3 + triple(n - 1); }

static long long weigh(const struct digits *d, int place) {
  switch (d->of[place]) {
  case 0: return 0;
  case 1: return weights[place];
  case 2: return weights[place] * 2LL;
  case 3: return triple(weights[place]);
  default: __builtin_trap();
  }
}

__attribute__((export_name("apply"))) int apply(int x) {
  struct digits d = {{0}};
  long long sum = 7 + calls++;
  for (int place = 0; place < 4; place++) d.of[place] = x >> 2 * place & 3;
  struct digits copy = d;
  for (int place = 0; place < 4; place++) sum += weigh(&copy, place);
  return sum % 256;
}
