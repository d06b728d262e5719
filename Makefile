GO ?= go
MORPHSIM := bin/morphsim

.PHONY: build run test

build:
	CGO_ENABLED=0 $(GO) build -trimpath -o $(MORPHSIM) ./cmd/morphsim

run: build
	$(MORPHSIM) run mission --out out/mission --force

test:
	$(GO) test ./...
