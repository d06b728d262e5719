// Package wasm admits and runs WebAssembly modules on wazero.
//
// A module can reach nothing outside itself, and counts its own fuel and call
// depth, so every result here is a function of the module's bytes and the
// input: the same on either engine and on any machine. The package touches no
// file, network or clock.
package wasm

import (
	"context"
	"crypto/sha256"
	"strings"
	"sync"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/morphsim/morphsim/kernel/capability"
	"github.com/morphsim/morphsim/kernel/host/wasm/internal/meter"
)

// An Engine is one of wazero's two ways to run a module.
type Engine string

const (
	// Compiler makes machine code, where wazero can for this processor.
	Compiler Engine = "compiler"
	// Interpreter runs anywhere.
	Interpreter Engine = "interpreter"
)

const (
	// maxCompiledWeight is the weight past which a module is interpreted. No fuel
	// bounds the compiler, which can spend seconds on 2 KiB of tangled loops.
	maxCompiledWeight = 20_000
	// maxPrograms bounds the compiled modules that a host keeps.
	maxPrograms = 1024
)

// A Host runs modules, and compiles each only once. It keeps compiled code and
// never a verdict. It is safe for concurrent use.
type Host struct {
	preferred, interpreter wazero.Runtime

	// mutex is held for reading while a program runs, so none is closed under a call.
	mutex        sync.RWMutex
	programs     map[[sha256.Size]byte]*program
	compilations int
}

// A program is a metered and compiled module.
type program struct {
	runtime   wazero.Runtime
	compiled  wazero.CompiledModule
	stateless bool
}

// NewHost returns a host that prefers the given engine.
func NewHost(engine Engine) *Host {
	h := &Host{programs: map[[sha256.Size]byte]*program{}}
	h.interpreter = newRuntime(wazero.NewRuntimeConfigInterpreter())
	h.preferred = h.interpreter
	if engine == Compiler {
		h.preferred = newRuntime(wazero.NewRuntimeConfig())
	}
	return h
}

// No call is cancelled: fuel ends each one, where a context would depend on timing.
var background = context.Background()

func newRuntime(config wazero.RuntimeConfig) wazero.Runtime {
	return wazero.NewRuntimeWithConfig(background, config.
		WithCoreFeatures(api.CoreFeaturesV2.SetEnabled(api.CoreFeatureSIMD, false)).
		WithMemoryLimitPages(capability.MaxMemoryPages).
		WithDebugInfoEnabled(false))
}

// Compilations counts the modules that the host has compiled.
func (h *Host) Compilations() int {
	h.mutex.RLock()
	defer h.mutex.RUnlock()
	return h.compilations
}

// withProgram calls use with the compiled form of code, unless that is refused.
func (h *Host) withProgram(code []byte, use func(*program) *capability.Refusal) *capability.Refusal {
	digest := sha256.Sum256(code)
	h.mutex.RLock()
	for h.programs[digest] == nil {
		h.mutex.RUnlock()
		if refusal := h.compile(digest, code); refusal != nil {
			return refusal
		}
		h.mutex.RLock()
	}
	defer h.mutex.RUnlock()
	return use(h.programs[digest])
}

func (h *Host) compile(digest [sha256.Size]byte, code []byte) *capability.Refusal {
	metered, refusal := meter.Instrument(code)
	if refusal != nil {
		return refusal
	}
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.programs[digest] != nil {
		return nil
	}
	if len(h.programs) == maxPrograms {
		h.forgetPrograms()
	}
	runtime := h.preferred
	if metered.Weight > maxCompiledWeight {
		runtime = h.interpreter
	}
	compiled, err := runtime.CompileModule(background, metered.Binary)
	if err != nil {
		return capability.Refuse(capability.NotWebAssembly, "it does not validate: %.200q", strings.ReplaceAll(err.Error(), meter.GuestPrefix, ""))
	}
	h.compilations++
	h.programs[digest] = &program{runtime: runtime, compiled: compiled, stateless: metered.Stateless}
	return nil
}

func (h *Host) forgetPrograms() {
	for _, p := range h.programs {
		_ = p.compiled.Close(background) // it only drops a reference, and cannot fail
	}
	clear(h.programs)
}
