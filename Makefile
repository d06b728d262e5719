GO ?= go
MORPHSIM := bin/morphsim

.PHONY: build run test

build:
	CGO_ENABLED=0 $(GO) build -trimpath -o $(MORPHSIM) ./cmd/morphsim

run: build
	$(MORPHSIM) run mission --out out/mission --force

test:
	$(GO) test ./...

.PHONY: modules fuzz-modules bench-modules

# Rebuilds the WebAssembly test modules from their sources. Needs wabt, clang and lld.
modules:
	$(MAKE) -B -C kernel/host/wasm/testdata
	chmod -x kernel/host/wasm/testdata/*.wasm

fuzz-modules:
	$(GO) test ./kernel/host/wasm -run '^$$' -fuzz FuzzModule -fuzztime 2m -fuzzminimizetime 1x

bench-modules:
	$(GO) test ./kernel/host/wasm -run '^$$' -bench .
