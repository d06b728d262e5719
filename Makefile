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

.PHONY: tlc tlc-record fuzz-tla bench-tla

# Runs TLC, from the jar that TLA2TOOLS_JAR names, on the project's configurations and the agreement specs.
tlc: build
	$(MORPHSIM) model --engine tlc
	$(GO) test ./tla -count 1 -run 'TestTLC/agreement'

# Runs TLC on whatever has changed since its result was recorded, and records it.
tlc-record:
	$(GO) test ./tla -count 1 -timeout 1h -run TestTLCGivesItsRecordedResults -record

fuzz-tla:
	$(GO) test ./tla -run '^$$' -fuzz FuzzCompile -fuzztime 2m -fuzzminimizetime 1x

bench-tla:
	$(GO) test ./tla -run '^$$' -bench .

.PHONY: test-postgres

# Each test starts a temporary server of its own. Needs Linux and Debian's postgresql.
test-postgres:
	$(GO) test -tags postgres -count 1 -run Postgres ./kernel/host/... ./verify/... ./cmd/morphsim
