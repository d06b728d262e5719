package wasm

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/morphsim/morphsim/kernel/capability"
	"github.com/morphsim/morphsim/kernel/host/wasm/internal/meter"
)

// An export is a function that a contract requires of a module.
type export struct {
	name   string
	params []api.ValueType
	result api.ValueType
}

func (e export) String() string {
	var params []string
	for _, param := range e.params {
		params = append(params, api.ValueTypeName(param))
	}
	return e.name + "(" + strings.Join(params, ", ") + ") -> " + api.ValueTypeName(e.result)
}

// An abi is how a contract's input reaches a module.
type abi struct {
	entry export
	// buffer, if there is one, returns the address at which the host writes the
	// input, and entry then takes its length. Otherwise entry takes the one value.
	buffer *export
}

var abis = map[capability.ContractName]abi{
	capability.Affine: {entry: export{"apply", []api.ValueType{api.ValueTypeI32}, api.ValueTypeI32}},
	capability.Variance: {
		entry:  export{"variance", []api.ValueType{api.ValueTypeI32}, api.ValueTypeI64},
		buffer: &export{"buffer", nil, api.ValueTypeI32},
	},
}

// A caller makes calls to one program under one contract, one after another.
// Each sees the module as it was when first instantiated.
type caller struct {
	*program
	abi

	instance    api.Module
	function    api.Function
	fuel, depth api.MutableGlobal
	stack       [1]uint64
}

func (h *Host) withCaller(code []byte, contract capability.Contract, use func(*caller) *capability.Refusal) *capability.Refusal {
	if !contract.Known() {
		return capability.Refuse(capability.OutsideContract, "there is no contract %q", contract)
	}
	return h.withProgram(code, func(p *program) *capability.Refusal {
		c := &caller{program: p, abi: abis[contract.Name]}
		defer c.discard()
		if refusal := c.checkInterface(); refusal != nil {
			return refusal
		}
		return use(c)
	})
}

func (c *caller) checkInterface() *capability.Refusal {
	required := []export{c.entry}
	if c.buffer != nil {
		required = append(required, *c.buffer)
	}
	exported := c.compiled.ExportedFunctions()
	for _, want := range required {
		got, found := exported[meter.GuestPrefix+want.name]
		if !found {
			return capability.Refuse(capability.WrongInterface, `it does not export %s; in C, mark it __attribute__((export_name(%q)))`, want, want.name)
		}
		if !slices.Equal(got.ParamTypes(), want.params) || !slices.Equal(got.ResultTypes(), []api.ValueType{want.result}) {
			return capability.Refuse(capability.WrongInterface, "its export %s has other types than %s", want.name, want)
		}
	}
	if c.buffer != nil && len(c.compiled.ExportedMemories()) == 0 {
		return capability.Refuse(capability.WrongInterface, "it does not export its memory")
	}
	return nil
}

func (c *caller) call(input capability.Input) (capability.Result, *capability.Refusal) {
	if refusal := c.reset(); refusal != nil {
		return capability.Result{}, refusal
	}
	value, refusal := c.pass(input)
	if refusal != nil {
		refusal.Detail = "on " + describe(input) + " " + refusal.Detail
	}
	return capability.Result{Value: value, Fuel: capability.FuelPerCall - max(0, int64(c.fuel.Get()))}, refusal
}

// anonymous lets instances of one module coexist, and keeps wazero from calling
// an export by its name. A module imports nothing, so wazero need not seed a source of randomness for each instance.
var anonymous = wazero.NewModuleConfig().WithName("").WithStartFunctions().WithRandSource(strings.NewReader(""))

// reset fills the tank, in a new instance unless nothing can have changed the last.
func (c *caller) reset() *capability.Refusal {
	if c.instance == nil || !c.stateless || c.buffer != nil {
		c.discard()
		instance, err := c.runtime.InstantiateModule(background, c.compiled, anonymous)
		if err != nil {
			return capability.Refuse(capability.Trap, "it cannot be instantiated: %v", err)
		}
		c.instance = instance
		c.function = instance.ExportedFunction(meter.GuestPrefix + c.entry.name)
		c.fuel = instance.ExportedGlobal(meter.FuelGlobal).(api.MutableGlobal)
		c.depth = instance.ExportedGlobal(meter.DepthGlobal).(api.MutableGlobal)
	}
	c.fuel.Set(capability.FuelPerCall)
	return nil
}

func (c *caller) discard() {
	if c.instance != nil {
		_ = c.instance.Close(background) // it holds nothing that can fail to close
		c.instance = nil
	}
}

// pass hands input to the module as its contract says.
func (c *caller) pass(input capability.Input) (int64, *capability.Refusal) {
	if c.buffer == nil {
		value, refusal := c.invoke(c.function, input[0])
		return int64(api.DecodeI32(value)), refusal
	}
	address, refusal := c.invoke(c.instance.ExportedFunction(meter.GuestPrefix+c.buffer.name), 0)
	if refusal != nil {
		return 0, refusal
	}
	room, fits := c.instance.Memory().Read(api.DecodeU32(address), 4*capability.MaxValues)
	if !fits {
		return 0, capability.Refuse(capability.WrongInterface, "its buffer has no room for %d values", capability.MaxValues)
	}
	for i, value := range input {
		binary.LittleEndian.PutUint32(room[4*i:], uint32(value))
	}
	value, refusal := c.invoke(c.function, int32(len(input)))
	return int64(value), refusal
}

func (c *caller) invoke(function api.Function, argument int32) (uint64, *capability.Refusal) {
	c.depth.Set(0)
	c.stack[0] = api.EncodeI32(argument)
	err := function.CallWithStack(background, c.stack[:])
	switch {
	case err == nil:
		return c.stack[0], nil
	case int64(c.fuel.Get()) < 0:
		return 0, capability.Refuse(capability.OutOfFuel, "it needs more than %d units of fuel", capability.FuelPerCall)
	case api.DecodeU32(c.depth.Get()) > capability.MaxCallDepth:
		return 0, capability.Refuse(capability.TooDeep, "it nests more than %d calls", capability.MaxCallDepth)
	}
	// The rest of wazero's message is a stack trace, which differs between engines.
	cause, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "wasm error: "), "\n")
	return 0, capability.Refuse(capability.Trap, "it trapped: %s", cause)
}
