package wasm

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tetratelabs/wazero"

	"github.com/morphsim/morphsim/kernel/capability"
)

// FuzzModule requires of any bytes that they neither crash nor hang the host,
// that both engines agree on them, and that metering changes no answer.
func FuzzModule(f *testing.F) {
	seeds, err := filepath.Glob("testdata/*.wasm")
	require.NoError(f, err)
	for _, seed := range seeds {
		code, err := os.ReadFile(seed)
		require.NoError(f, err)
		f.Add(code, uint8(200))
	}
	compiler, interpreter := NewHost(Compiler), NewHost(Interpreter)
	f.Fuzz(func(t *testing.T, code []byte, x uint8) {
		input := capability.Input{int32(x)}
		for _, contract := range []capability.Contract{affine, variance} {
			result, refusal := compiler.Call(code, contract, input)
			otherResult, otherRefusal := interpreter.Call(code, contract, input)
			require.Equal(t, refusal, otherRefusal)
			require.Equal(t, result, otherResult)
			if refusal == nil && contract == affine {
				require.Equal(t, applyUnmetered(t, code, x), result.Value)
			}
		}
	})
}

// applyUnmetered runs the original of a module whose metered form has returned.
func applyUnmetered(t *testing.T, code []byte, x uint8) int64 {
	runtime := newRuntime(wazero.NewRuntimeConfigInterpreter())
	defer func() { require.NoError(t, runtime.Close(t.Context())) }()
	instance, err := runtime.InstantiateWithConfig(t.Context(), withoutCustomSections(code), anonymous)
	require.NoError(t, err)
	results, err := instance.ExportedFunction("apply").Call(t.Context(), uint64(x))
	require.NoError(t, err)
	return int64(int32(results[0]))
}

// withoutCustomSections drops what admission ignores and wazero would parse.
func withoutCustomSections(code []byte) []byte {
	const headerBytes = 8
	kept := slices.Clone(code[:headerBytes])
	for rest := code[headerBytes:]; len(rest) > 0; {
		size, width := binary.Uvarint(rest[1:])
		end := 1 + width + int(size)
		if rest[0] != 0 {
			kept = append(kept, rest[:end]...)
		}
		rest = rest[end:]
	}
	return kept
}
