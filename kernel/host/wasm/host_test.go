package wasm

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/kernel/capability"
)

var (
	affine   = capability.DefaultAffine
	variance = capability.Contract{Name: capability.Variance}
)

const admitted capability.Reason = ""

func load(t testing.TB, name string) []byte {
	code, err := os.ReadFile(filepath.Join("testdata", name+".wasm"))
	require.NoError(t, err)
	return code
}

func reasonOf(refusal *capability.Refusal) capability.Reason {
	if refusal == nil {
		return admitted
	}
	return refusal.Reason
}

// TestAdmission holds each refusal beside a neighbour that is admitted, and
// requires the whole verdict, fuel included, to be the same on both engines.
func TestAdmission(t *testing.T) {
	compiler, interpreter := NewHost(Compiler), NewHost(Interpreter)
	for contract, modules := range map[capability.Contract]map[string]capability.Reason{
		affine: {
			"plain": admitted, "affine": admitted, "idioms": admitted, "idioms-O0": admitted,
			"import": capability.Import, "start": capability.StartFunction,
			"float": capability.Float, "float-local": capability.Float,
			"simd": capability.SIMD, "threads": capability.Threads, "atomic": capability.Threads,
			"table": admitted, "indirect": capability.IndirectCall, "tail-call": capability.Unsupported,
			"memory-16": admitted, "memory-17": capability.TooMuchMemory,
			"fuel-100000": admitted, "fuel-100001": capability.OutOfFuel, "loop": capability.OutOfFuel,
			"fill-small": admitted, "fill-large": capability.OutOfFuel,
			"depth-256": admitted, "depth-257": capability.TooDeep, "recursion": capability.TooDeep,
			"trap": capability.Trap, "bad-data": capability.Trap, "one-wrong": capability.WrongAnswer,
			"remembers": admitted, "namesake": admitted,
			"wide": capability.WrongInterface, "variance": capability.WrongInterface,
			"steals-global": capability.NotWebAssembly, "steals-local": capability.NotWebAssembly,
			"ill-typed": capability.NotWebAssembly,
		},
		variance: {
			"variance": admitted, "variance-O0": admitted, "narrow": capability.WrongAnswer,
			"no-room": capability.WrongInterface, "affine": capability.WrongInterface,
		},
	} {
		for name, want := range modules {
			t.Run(string(contract.Name)+"/"+name, func(t *testing.T) {
				verdict := compiler.Admit(load(t, name), contract)
				assert.Equal(t, want, reasonOf(verdict.Refusal), "%v", verdict.Refusal)
				assert.Equal(t, want == admitted, verdict.Passed == 256)
				assert.Equal(t, verdict, interpreter.Admit(load(t, name), contract))
			})
		}
	}
}

// TestOrdinaryCIsCompiled keeps the comparison of the engines from being empty.
func TestOrdinaryCIsCompiled(t *testing.T) {
	host := NewHost(Compiler)
	for _, name := range []string{"idioms", "idioms-O0", "variance", "variance-O0", "workloads"} {
		assert.Nil(t, host.withProgram(load(t, name), func(p *program) *capability.Refusal {
			assert.NotSame(t, host.interpreter, p.runtime, name)
			return nil
		}))
	}
}

func TestEveryModuleHasItsSource(t *testing.T) {
	modules, err := filepath.Glob("testdata/*.wasm")
	require.NoError(t, err)
	require.NotEmpty(t, modules)
	for _, module := range modules {
		name := strings.TrimSuffix(strings.TrimSuffix(filepath.Base(module), ".wasm"), "-O0")
		sources := []string{"testdata/" + name + ".wat", "testdata/" + name + ".c", "../../../examples/capability/" + name + ".c"}
		assert.True(t, slices.ContainsFunc(sources, func(path string) bool { _, err := os.Stat(path); return err == nil }), module)
	}
}

func TestCall(t *testing.T) {
	host := NewHost(Compiler)
	result, refusal := host.Call(load(t, "plain"), affine, capability.Input{31})
	assert.Nil(t, refusal)
	assert.Equal(t, capability.Result{Value: 100, Fuel: 8}, result)

	result, refusal = host.Call(load(t, "variance"), variance, capability.Input{2, 4, 4, 4, 5, 5, 7, 9})
	assert.Nil(t, refusal)
	assert.EqualValues(t, 8*8*4, result.Value)

	_, refusal = host.Call(load(t, "plain"), affine, capability.Input{256})
	assert.Equal(t, capability.OutsideContract, reasonOf(refusal))
	assert.Equal(t, capability.OutsideContract, reasonOf(host.Admit(load(t, "plain"), capability.Contract{Name: "median"}).Refusal))
}

func TestFifteenOfSixteenFails(t *testing.T) {
	host, seen := NewHost(Compiler), map[int]bool{}
	for secret := range uint64(64) {
		verdict := host.Examine(load(t, "one-wrong"), affine, secret)
		seen[verdict.Passed] = true
		assert.Equal(t, verdict.Passed == 16, verdict.Refusal == nil)
	}
	assert.Equal(t, map[int]bool{15: true, 16: true}, seen)
}

// padded grows code to size with a custom section.
func padded(code []byte, size int) []byte {
	const overhead = 4 // the section's id, and a size of three bytes
	content := size - len(code) - overhead
	return append(binary.AppendUvarint(append(slices.Clip(code), 0), uint64(content)), make([]byte, content)...)
}

func TestSizeLimitIsExact(t *testing.T) {
	host := NewHost(Compiler)
	assert.Nil(t, host.Admit(padded(load(t, "plain"), 64<<10), affine).Refusal)
	assert.Equal(t, capability.TooLarge, reasonOf(host.Admit(padded(load(t, "plain"), 64<<10+1), affine).Refusal))
}

func TestNoPrefixOfAModuleIsAdmitted(t *testing.T) {
	host, code := NewHost(Interpreter), load(t, "variance")
	for length := range code {
		assert.NotNil(t, host.Admit(code[:length], variance).Refusal, "%d bytes", length)
	}
}

// withBody returns a module whose apply has the given locals and instructions.
func withBody(parts ...string) []byte {
	body := strings.Join(parts, "")
	section := append(binary.AppendUvarint([]byte{1}, uint64(len(body))), body...)
	start := "\x00asm\x01\x00\x00\x00" + "\x01\x06\x01\x60\x01\x7f\x01\x7f" + "\x03\x02\x01\x00" + "\x07\x09\x01\x05apply\x00\x00" + "\x0a"
	return append(binary.AppendUvarint([]byte(start), uint64(len(section))), section...)
}

func TestSmallModulesCannotExhaustTheHost(t *testing.T) {
	const returnX = "\x20\x00\x0b"
	var tangle strings.Builder // many locals, each live across many nested loops
	for local := range uint64(5000) {
		tangle.Write(append(binary.AppendUvarint([]byte{0x20}, local), 0x0d, 0x00))
	}
	for name, test := range map[string]struct {
		code []byte
		want capability.Reason
	}{
		"four billion locals": {withBody("\x01\xff\xff\xff\xff\x0f\x7f", returnX), capability.TooLarge},
		"four billion types":  {[]byte("\x00asm\x01\x00\x00\x00\x01\x05\xff\xff\xff\xff\x0f"), capability.NotWebAssembly},
		"a huge table":        {[]byte("\x00asm\x01\x00\x00\x00\x04\x07\x01\x70\x00\xff\xff\xff\x3f"), capability.TooLarge},
		"huge frames":         {withBody("\x01\x80\x80\x02\x7e", "\x20\x00\x10\x00\x0b"), capability.OutOfFuel},
		"tangled loops": {
			withBody("\x01\x88\x27\x7f", strings.Repeat("\x03\x40", 10_000), tangle.String(), strings.Repeat("\x0b", 10_000), returnX),
			capability.WrongAnswer,
		},
	} {
		assert.Equal(t, test.want, reasonOf(NewHost(Compiler).Admit(test.code, affine).Refusal), name)
	}
}

func TestAModuleIsCompiledOnceAndAdmittedEachTime(t *testing.T) {
	host, code := NewHost(Compiler), load(t, "affine")
	var runs sync.WaitGroup
	for range 8 {
		runs.Go(func() { assert.Equal(t, 256, host.Admit(code, affine).Passed) })
	}
	runs.Wait()
	assert.Equal(t, 1, host.Compilations())
	other := capability.Contract{Name: capability.Affine, A: 3, B: 8}
	assert.Equal(t, capability.WrongAnswer, reasonOf(host.Admit(code, other).Refusal))
}

func TestAHostKeepsABoundedNumberOfPrograms(t *testing.T) {
	host, code := NewHost(Interpreter), load(t, "plain")
	for i := range maxPrograms + 2 {
		distinct := binary.BigEndian.AppendUint16(append(slices.Clip(code), 0, 3, 0), uint16(i))
		result, refusal := host.Call(distinct, affine, capability.Input{31})
		require.Nil(t, refusal)
		require.EqualValues(t, 100, result.Value)
	}
	assert.Len(t, host.programs, 2)
}
