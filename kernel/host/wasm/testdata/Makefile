# Builds the test modules from the sources beside them. Needs wabt, clang and lld.
vpath %.c ../../../../examples/capability

CLANG := clang --target=wasm32 -nostdlib -Wl,--no-entry -Wl,--strip-all -mbulk-memory
TEXT := $(patsubst %.wat,%.wasm,$(wildcard *.wat))
OPTIMIZED := affine.wasm variance.wasm idioms.wasm narrow.wasm workloads.wasm
UNOPTIMIZED := variance-O0.wasm idioms-O0.wasm

all: $(TEXT) $(OPTIMIZED) $(UNOPTIMIZED)

# Some modules are invalid on purpose.
$(TEXT): %.wasm: %.wat
	wat2wasm --enable-threads --enable-tail-call --no-check -o $@ $<

$(OPTIMIZED): %.wasm: %.c
	$(CLANG) -O2 -o $@ $<

$(UNOPTIMIZED): %-O0.wasm: %.c
	$(CLANG) -O0 -o $@ $<
