GO ?= go
MORPHSIM := bin/morphsim

GOLANGCI_LINT := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.12.2
ACTIONLINT := github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
APIDIFF := golang.org/x/exp/cmd/apidiff@v0.0.0-20261121134650-e1094eeca1b5

# Every build tag in the tree, so that lint sees the tests that make test leaves out.
TAGS = $(shell grep -rh '^//go:build [a-z]*$$' --include='*_test.go' . | cut -d' ' -f2 | sort -u | grep -vxE 'unix|linux|windows' | paste -sd, -)
# targets lists this file's targets whose names start with a prefix.
targets = $(shell sed -n 's/^\($(1)[a-z-]*\):.*/\1/p' Makefile)

# The examples that are modules of their own. in-examples runs a command in each, and stops at a failure.
EXAMPLE_MODULES := $(dir $(wildcard examples/*/go.mod))
in-examples = set -e; for module in $(EXAMPLE_MODULES); do echo $$module; (cd $$module && $(1)); done

# No target is a file.
.PHONY: $(call targets,[a-z])

## Every day

build:
	CGO_ENABLED=0 $(GO) build -trimpath -o $(MORPHSIM) ./cmd/morphsim

# The mission matrix, into out/mission.
run: build
	$(MORPHSIM) run mission --out out/mission --force

# Every test that needs only Go.
test:
	$(GO) test ./...

# Downloads golangci-lint and actionlint on first use.
# golangci-lint caches a finding with its file's absolute path, under a key that leaves the path out. With a
# shared cache it would read nolint comments from another copy of the checkout, so each place has its own.
lint: export GOLANGCI_LINT_CACHE = $(CURDIR)/bin/lint-cache/$(CURDIR)
lint:
	$(GO) vet -tags '$(TAGS)' ./...
	$(GO) run $(GOLANGCI_LINT) run --build-tags '$(TAGS)'
	$(call in-examples,$(GO) vet -tags '$(TAGS)' ./... && $(GO) run $(GOLANGCI_LINT) run --build-tags '$(TAGS)')
	$(GO) run $(ACTIONLINT) examples/github-actions/*.yml

# Run it after any change to go.mod: the examples' modules list the root's dependencies too.
tidy:
	$(GO) mod tidy
	$(call in-examples,$(GO) mod tidy)

## Tests that are slow, or need more than Go

# The packages that start goroutines, or whose caches runs share. A run itself has one goroutine.
CONCURRENT := ./kernel/host/... ./scenarios/external ./examples/... ./verify/internal/... ./verify/runner ./verify/search

# Their short tests, and some searches of ordinary code, under the race detector. Needs a C compiler.
test-race:
	$(GO) test -race -short -timeout 20m $(CONCURRENT)
	$(GO) test -race ./scenarios/saga -run 'Function|Jitter|Panic'
	$(GO) test -race ./tla -run Workers
	$(GO) test -race ./verify/explore -run Jobs

# Downloads the libraries that the examples' modules test. Fails if one of those modules is not tidy.
test-examples:
	$(call in-examples,$(GO) mod tidy -diff && $(GO) test ./...)

# Fails if a program written against a release would no longer compile. Downloads apidiff.
test-api:
	GO='$(GO)' .ci/api $(APIDIFF)

# The handful of mutants that are marked quick.
test-mutants:
	$(GO) run ./verify/mutants -quick

# Each test starts a temporary server of its own. Needs Linux, and Debian's postgresql and pgbouncer.
test-postgres:
	$(GO) test -tags postgres -count 1 -run Postgres ./kernel/host/... ./scenarios/internal/crashtest ./cmd/cli

# The JavaScript examples, and the manual's commands as they are written. Needs Debian's nodejs.
test-node:
	$(GO) test -tags node -count 1 -timeout 30m -run Node ./cmd/cli

# The saga of examples/temporal, live, on a dev server that the test starts and stops. Needs micromamba, on first use.
test-temporal: build bin/temporal/bin/temporal
	cd examples/temporal && PATH="$(CURDIR)/bin:$(CURDIR)/bin/temporal/bin:$$PATH" $(GO) test -tags temporal -count 1 -timeout 30m -v

bin/temporal/bin/temporal:
	@command -v micromamba >/dev/null || { echo "micromamba is missing, and installs Temporal's dev server. Install it, or put Temporal's CLI at $@." >&2; exit 1; }
	micromamba create --yes --quiet --prefix "$(CURDIR)/bin/temporal" --override-channels --channel conda-forge temporalio-cli

# Needs Debian's chromium. Leaves its screenshots in out/screenshots.
test-browser:
	mkdir -p out/screenshots
	$(GO) test ./reports -tags browser -count 1 -run Browser -screenshots $(CURDIR)/out/screenshots

# Needs Debian's texlive-latex-recommended, texlive-luatex and poppler-utils.
test-latex:
	$(GO) test ./reports -tags latex -count 1 -run LaTeX

# Writes the evidence a second time, elsewhere and on one core, and compares every byte.
# It also holds the tables of the questions' README against it.
test-evidence: evidence
	$(GO) test ./reports -tags evidence -count 1 -run Questions
	rm -rf out/evidence-again
	TZ=Asia/Tokyo $(MORPHSIM) evidence --jobs 1 --out out/evidence-again $(QUESTIONS)
	diff -r -x provenance.json out/evidence out/evidence-again
	rm -rf out/evidence-again

# Does as an evaluator would, with no network, no module cache and no .git. Needs Linux's unshare.
test-artifact: artifact
	dir=$$(mktemp -d) && trap 'rm -rf "$$dir"' EXIT && tar -C "$$dir" -xzf out/morphsim-artifact.tar.gz && \
	GOMODCACHE="$$dir/modules" unshare --map-root-user --net $(MAKE) -C "$$dir/morphsim-artifact" reproduce

# Uses the Linux archive, and go install from this repository, in empty folders.
test-dist:
	$(GO) test ./cmd/cli -tags dist -count 1 -timeout 30m -run TestRelease

# Compares this machine's bundles with those of an Arm build. Needs Debian's qemu-user.
test-arm:
	$(GO) test -tags arm_emulated -count 1 -timeout 30m -run TestArm ./cmd/cli

# Starts and stops a one-node Slurm of its own. Needs root, and Debian's slurmctld, slurmd, slurm-client, munge and iproute2.
test-slurm: build
	examples/slurm/test.sh $(MORPHSIM)

# Builds morphsim with one bug at a time, and requires check to catch each. MUTANTS='kernel-*' picks some.
mutants:
	set -f; $(GO) run ./verify/mutants $(MUTANTS)

# Runs TLC, from the jar that TLA2TOOLS_JAR names, on the project's configurations, the agreement specs and generated ones.
tlc: build
	$(MORPHSIM) model --engine tlc
	$(GO) test ./tla -tags tlc -count 1 -timeout 1h -v -run 'TestTLC/agreement|TestTLCAgreesOnGeneratedSpecs'

## Long searches

# Every target named soak-* or fuzz-*: the long searches, every mutant and the fuzzers.
# It takes about four hours of processor time.
soak: $(call targets,soak-) $(call targets,fuzz-)

# 1,000,000 runs of contention and 100,000 of each other scenario. Every rare situation must be reached.
soak-check:
	GOGC=400 $(GO) test ./verify/search -tags soak -count 1 -timeout 0 -v -run TestSoak

# 100,000 runs of the kernel among owners with each combination of promises.
soak-promises:
	GOGC=400 $(GO) test ./scenarios/saga -count 1 -timeout 0 -v -run TestTheKernel -runs 100000

# The larger scopes of explore. Each must complete within 10 minutes and 4 GiB. Needs Linux.
soak-explore:
	$(GO) test ./cmd/cli -tags soak -count 1 -timeout 1h -v -run TestExploreCompletes

# Builds morphsim with a bug in the kernel, and requires explore to find it, and its failure to replay.
# Then holds explore to a naive explorer on every mutant of a transition, and has Promotion.tla catch those of a gate.
soak-explore-mutants:
	$(GO) test ./verify/mutants -tags soak -count 1 -timeout 1h -v -run 'TestExplore|TestPromotion'

# Builds morphsim with bugs in how a step is settled, and requires the spec alone to catch each.
soak-settling-mutants:
	$(GO) test ./verify/mutants -tags soak -count 1 -timeout 1h -v -run TestSettling

soak-mutants: mutants

# Every mechanical mutant of the kernel, for 10 s of one core each. Nine in ten of those that change behaviour must be caught. Needs Unix.
soak-mechanical:
	mkdir -p out
	$(GO) run ./verify/mutants/mechanical -tests -least 90 -out out/mechanical.tsv

# check all must reach every refusal reason of the kernel, and 98% of the statements in its machines.
soak-reach:
	$(GO) test ./verify/mutants/mechanical -tags soak -count 1 -timeout 1h -v -run TestCheckAllReaches

# Each bug of examples/sagabugs on 10 seeds, and their repair in 100,000 runs.
soak-sagas:
	GOGC=400 $(GO) test ./examples/sagabugs -tags soak -count 1 -timeout 1h -v -run TestSoak

# Each bug of examples/worker on 5 seeds, in 30 s, and its repair for 4 minutes. Needs Linux and Debian's nodejs.
soak-live:
	$(GO) test ./cmd/cli -tags node -count 1 -timeout 1h -v -run TestNodeWorker -live-soak

fuzz-modules:
	$(GO) test ./kernel/host/wasm -run '^$$' -fuzz FuzzModule -fuzztime 2m -fuzzminimizetime 1x

fuzz-study:
	$(GO) test ./scenarios/study -run '^$$' -fuzz FuzzParse -fuzztime 2m -fuzzminimizetime 1x

fuzz-tla:
	$(GO) test ./tla -run '^$$' -fuzz FuzzCompile -fuzztime 2m -fuzzminimizetime 1x

## Benchmarks

# Every target named bench-*. docs/performance.md has the figures.
bench: $(call targets,bench-)

bench-engine:
	$(GO) test ./sim -run '^$$' -bench . -benchtime 5x

bench-mission:
	$(GO) test ./cmd/cli -run '^$$' -bench MissionRuns -benchtime 3x

bench-cores:
	$(GO) test ./cmd/cli -run '^$$' -bench TwoCores -benchtime 3x

# RUNS is the size of the larger study, and the smaller has a tenth as many.
RUNS ?= 1000000
bench-million:
	$(GO) test ./cmd/cli -run '^$$' -bench Scaling -benchtime 1x -timeout 2h -runs $(RUNS)

bench-check:
	$(GO) test ./cmd/cli -run '^$$' -bench CheckRuns -benchtime 1x
	$(GO) test ./verify/search -run '^$$' -bench . -cpu 1

bench-worlds:
	$(GO) test ./scenarios/saga -run '^$$' -bench Search -cpu 1
	$(GO) test ./scenarios/saga -run '^$$' -bench Sagas -benchtime 1x

# Fails below 3,000 judged runs a second of processor time. Needs Unix.
bench-ordinary:
	$(GO) test ./scenarios/saga -count 1 -cpu 1 -v -run TestBenchmarkOfOrdinaryCode -timed

bench-conformance:
	$(GO) test ./verify/internal/refinement -run '^$$' -bench .
	$(GO) test ./scenarios/internal/saga -run '^$$' -bench Settling

# Each search of explore on every core, against one.
bench-explore:
	$(GO) test ./verify/explore -run '^$$' -bench Jobs -benchtime 1x

# The embedded checker beside TLC, from the jar that TLA2TOOLS_JAR names. With no jar, the embedded one alone.
bench-tla:
	$(GO) test ./tla -run '^$$' -bench . -benchtime 3x -v

bench-modules:
	$(GO) test -p 1 ./kernel/host/wasm ./scenarios/internal/workshop -run '^$$' -bench .

bench-recovery:
	$(GO) test ./verify/oracle -run '^$$' -bench Recovery -benchtime 3x

# Fails if 100,000 files take 100 MB, or over twelve times as long as 10,000. Needs Linux.
bench-inventory:
	$(GO) test ./kernel/host/workspace -run '^$$' -bench InventoryScaling -benchtime 1x

# Needs Debian's nodejs.
bench-node:
	$(GO) test -tags node ./cmd/cli -run '^$$' -bench Node -benchtime 3x

# Needs Linux and Debian's nodejs.
bench-live:
	$(GO) test -tags node ./cmd/cli -run '^$$' -bench Live -benchtime 1x

bench-sqlite:
	$(GO) test ./cmd/cli -run '^$$' -bench SQLite -benchtime 1x

# Needs Linux and Debian's postgresql.
bench-postgres:
	$(GO) test -tags postgres ./cmd/cli -run '^$$' -bench Postgres -benchtime 1x

## Evidence and releases

QUESTIONS = $(sort $(wildcard examples/questions/*.yaml))

# Every study, model and broken assumption, into out/evidence.
evidence: build
	rm -rf out/evidence
	$(MORPHSIM) evidence --out out/evidence $(QUESTIONS)

LATEX = pdflatex
TYPESET = SOURCE_DATE_EPOCH=0 TEXINPUTS=out/paper: $(LATEX) -halt-on-error -interaction=batchmode -output-directory out/paper examples/paper/paper.tex \
	|| { tail -n 30 out/paper/paper.log; exit 1; }

# Needs Debian's texlive-latex-recommended, and texlive-luatex for LATEX=lualatex. A false claim stops it.
# The second pass settles the references.
paper: build
	for study in examples/paper/commit.yaml examples/paper/ablation.yaml weaker-owners; do \
		out=out/paper/$$(basename $$study .yaml); \
		$(MORPHSIM) run $$study --out $$out --force && $(MORPHSIM) report $$out || exit; \
	done
	$(TYPESET)
	$(TYPESET)
	@echo Wrote out/paper/paper.pdf

STAGE = out/morphsim-artifact

# Packs the tracked files, their modules, and the checksums of the evidence that this very copy writes.
artifact:
	rm -rf $(STAGE) && mkdir -p $(STAGE)
	git ls-files -z >$(STAGE).list
	tar --null -T $(STAGE).list -cf - | tar -C $(STAGE) -xf -
	cd $(STAGE) && $(GO) mod vendor && $(MAKE) evidence && cp out/evidence/SHA256SUMS . && rm -r out bin
	echo "With $$($(GO) env GOVERSION) and make, run: make reproduce. It needs no network. See docs/evidence.md." >$(STAGE)/ARTIFACT.txt
	tar -C out -czf out/morphsim-artifact.tar.gz morphsim-artifact
	rm -r $(STAGE) $(STAGE).list

# In an unpacked artifact, writes the evidence and compares it with the author's.
reproduce: SHA256SUMS evidence
	diff SHA256SUMS out/evidence/SHA256SUMS
	@echo Every file has the expected checksum.

PLATFORMS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64

# Release archives of the last commit, with checksums. Needs git.
dist:
	rm -rf dist && mkdir dist
	set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*} arch=$${platform#*/}; name=morphsim-$$os-$$arch; format=tar.gz; exe=; \
		if [ $$os = windows ]; then format=zip exe=.exe; fi; \
		CGO_ENABLED=0 GOOS=$$os GOARCH=$$arch $(GO) build -trimpath -buildvcs=true -ldflags=-s -o dist/morphsim$$exe ./cmd/morphsim; \
		git archive --prefix=$$name/ --add-file=dist/morphsim$$exe -o dist/$$name.$$format HEAD README.md docs examples; \
		rm dist/morphsim$$exe; \
	done
	cd dist && sha256sum morphsim-* > SHA256SUMS

## Tracked files that are generated

# Draws the README's figure again. make test fails while it is stale.
figure: run
	$(MORPHSIM) report out/mission
	cp out/mission/report/figures/role_phase_units/by-cell.svg docs/mission.svg

# Records the Go API of the last commit as a release's, which make test-api then holds every later one to. Needs git.
api-record:
	CGO_ENABLED=0 GOFLAGS=-trimpath $(GO) run $(APIDIFF) -m -w .ci/releases/$$(git rev-parse --short=7 HEAD).api $$($(GO) list -m)

# Rebuilds the WebAssembly test modules from their sources. Needs wabt, clang and lld.
modules:
	$(MAKE) -B -C kernel/host/wasm/testdata
	chmod -x kernel/host/wasm/testdata/*.wasm

# Runs TLC on whatever has changed since its result was recorded, and records it.
tlc-record:
	$(GO) test ./tla -tags tlc -count 1 -timeout 1h -run TestTLCGivesItsRecordedResults -record
